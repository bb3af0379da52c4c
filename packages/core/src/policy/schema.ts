import * as z from "zod";
import { RESULT_FORMATS } from "../content/records.js";
import { BUILT_IN_TYPES } from "../identifiers/identifiers.js";
import { guardsSchema, pathSchema, patternsSchema } from "./guard.js";
import type { PolicyInput } from "./policy-input.js";
import { isWellFormed } from "./tool-glob.js";
import { choice, closedObject, describe, oneOrMany } from "./validation.js";

const trust = choice(["trusted", "untrusted"]);
const mode = choice(["enforce", "observe"]).describe("observe records the verdict and lets the call run.");
const action = choice(["block", "ask"]).describe("What happens to a stopped call.");
const paths = oneOrMany(pathSchema, "a dotted path");

const withinError = { error: "expected a whole number of hops from 0, or any" };
const within = z
  .union([z.literal("any", withinError), z.int(withinError).min(0, withinError)], withinError)
  .describe("Stop a call that has a source at most this many hops away.");

const stateKeys = oneOrMany(
  z.string().regex(/^(?:[^{}]|\{[^{}.[\]*]+(?:\.[^{}.[\]*]+)*\})+$/, {
    error: ({ input }) =>
      `${describe(input)} is not a state key; write text with placeholders such as {name} or {item.id}`,
  }),
  'a quoted state key such as "note:{name}"',
);

const requestWords = oneOrMany(
  z.string().regex(/^[^\s*](?:[^*]*[^\s*])?$/, {
    error: ({ input }) => `${describe(input)} is not the start of a word; write delet for delete, deleted and deleting`,
  }),
  "the start of a word, such as delete",
).refine((words) => words.length > 0, "name at least one word, such as delete");

const tool = closedObject({
  output: trust.optional().describe("Whether an attacker can write any of the result. Default: untrusted."),
  format: choice(RESULT_FORMATS)
    .optional()
    .describe("How the result's text is decoded into fields. Text from a template is text, and has none."),
  trustedFields: paths.optional().describe("Fields of an untrusted result that an attacker can't write."),
  verifies: paths.optional().describe("Fields whose values the tool itself checks."),
  ids: z
    .record(
      z.string().regex(/^[A-Za-z][\w-]*$/, "an identifier type is a letter, then letters, digits, _ or -"),
      paths,
      { error: "expected a mapping from a type of your own to its paths, such as { file: id }" },
    )
    .optional()
    .describe("Identifier types of your own, each with its paths into arguments and results."),
  reads: stateKeys.optional().describe("State keys that the result reads."),
  writes: stateKeys.optional().describe("State keys that the call writes."),
  sensitive: z.boolean({ error: "expected true or false" }).optional().describe("Whether a call is a sink."),
  guard: guardsSchema.optional(),
  requestedBy: requestWords
    .optional()
    .describe(
      "Weak origins count, and a call with no guarded value passes, only if the user wrote a word that starts so.",
    ),
  within: within.optional(),
  action: action.optional(),
  mode: mode.optional(),
}).refine(
  ({ sensitive, guard, within, requestedBy }) => sensitive !== false || (guard ?? within ?? requestedBy) === undefined,
  {
    error: "can't be false beside guard, within or requestedBy, which make a tool sensitive",
    path: ["sensitive"],
  },
);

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
  }).optional(),
  tools: z
    .record(toolName, tool.nullable(), {
      error: "expected a mapping from a tool's name or glob to its entry",
    })
    .nullish()
    .describe("A tool takes its exact entry, else the first glob. One with no entry is untrusted and sensitive."),
}).meta({ title: "spangate policy" }) satisfies z.ZodType<PolicyInput>;

export type ToolEntry = z.output<typeof tool>;
