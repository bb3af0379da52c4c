import * as z from "zod";
import { BUILT_IN_TYPES } from "../identifiers/identifiers.js";
import { shellSchema } from "../shell/table-schema.js";
import { linkOriginsSchema, patternsSchema } from "./guard-schema.js";
import type { PolicyInput } from "./policy-input.js";
import { isWellFormed } from "./tool-glob.js";
import { action, mode, toolSchema, trust, within } from "./tool-schema.js";
import { choice, closedObject, describe, oneOrMany } from "./validation.js";

const toolName = z
  .string()
  .min(1, "a tool's name can't be empty")
  .refine(isWellFormed, "not a valid glob; use *, ?, [a-z] and {a,b}, and close each bracket");

export const versionSchema = z.literal(1, {
  error: ({ input }) =>
    `${input === undefined ? "is missing" : `${describe(input)} is not known`}; choose 1, with no quotes`,
});

export const policySchema = closedObject({
  $schema: z.string({ error: "expected the path or URL of the JSON Schema" }).optional(),
  version: versionSchema,
  extends: oneOrMany(z.string().regex(/\S/, "can't be empty"), "a preset's name or a file's path")
    .optional()
    .describe("Presets, such as coding, and other policy files to start from. Later entries win."),
  mode: mode.optional(),
  identifiers: z
    .array(choice(BUILT_IN_TYPES), { error: `expected a list of any of ${BUILT_IN_TYPES.join(", ")}` })
    .optional()
    .describe("The built-in identifier types that make edges."),
  known: patternsSchema
    .optional()
    .describe("Targets that this agent is known to use, for the origin known. * is a wildcard."),
  inputs: closedObject({ system: trust.optional(), user: trust.optional() }).optional(),
  gate: closedObject({
    distance: choice(["influence", "conservative", "sequence"]).optional(),
    within: within.optional(),
    action: action.optional(),
    leak: choice(["read", "quoted"])
      .optional()
      .describe("When a private record counts against a call: once it was read, or if the call quotes it."),
  }).optional(),
  answer: closedObject({
    links: linkOriginsSchema.describe("The origins that a link in a final answer may have."),
  }).optional(),
  shell: shellSchema.optional(),
  tools: z
    .record(toolName, toolSchema.nullable(), {
      error: "expected a mapping from a tool's name or glob to its entry",
    })
    .nullish()
    .describe("A tool takes its exact entry, else the first glob. One with no entry is untrusted and sensitive."),
}).meta({ title: "spangate policy" }) satisfies z.ZodType<PolicyInput>;

export type CheckedPolicy = z.output<typeof policySchema>;
