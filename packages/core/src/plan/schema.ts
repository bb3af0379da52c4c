import * as z from "zod";
import { guardsSchema, pathSchema } from "../policy/guard-schema.js";
import { versionSchema } from "../policy/schema.js";
import { choice, closedObject, describe, oneOrMany, validate } from "../policy/validation.js";
import type { PlansInput } from "./plan-input.js";

/** It starts with a letter, because JavaScript lists keys that are numbers first, and the order of steps matters. */
const stepName = z.string({ error: "expected a step's name" }).regex(/^\p{L}[\p{L}\p{N}_.-]{0,127}$/u, {
  error: ({ input }) => `${describe(input)} can't name a step; write a letter, then letters, digits, _ . or -`,
});
const count = (least: number) => {
  const error = `expected a whole number from ${least}`;
  return z.int({ error }).min(least, { error });
};
const support = count(0).optional().describe("How many conversations it was learned from. It has no effect.");

const step = closedObject({
  tool: z
    .string({ error: "expected the tool's name" })
    .min(1, "expected the tool's name")
    .describe("The tool's exact name."),
  arguments: z
    .record(pathSchema, z.json({ error: "expected a JSON value" }), {
      error: "expected a mapping from an argument's path to its value",
    })
    .optional()
    .describe("Values that are fixed now. A call must have them, and they pass any guard."),
  after: oneOrMany(stepName, "a step's name").optional().describe("Steps that must have finished without error."),
  max: count(1).optional().describe("How many calls may take this step. Default: no limit."),
  guard: guardsSchema.optional().describe("For each open argument, where its value must come from, such as step:NAME."),
  support,
});

const label = z.union([z.string(), z.number(), z.boolean()], { error: "expected a label's value" });

const planSchema = closedObject({
  name: z.string({ error: "expected text" }).min(1, "expected text").optional(),
  match: z
    .record(z.string(), label, { error: "expected a mapping from a label to its value" })
    .optional()
    .describe("The labels of the conversations that it applies to. Default: all."),
  covers: choice(["all", "sensitive"]).optional().describe("Which tools need a step. Default: all."),
  steps: z
    .record(stepName, step, { error: "expected a mapping from a step's name to the step; {} allows none" })
    .describe("A call takes the first step that fits it."),
  support,
}).meta({ title: "spangate plan" });

export const plansSchema = closedObject({
  $schema: z.string({ error: "expected the path or URL of a schema" }).optional(),
  version: versionSchema,
  plans: z.array(planSchema, { error: "expected a list of plans" }).describe("The first that matches applies."),
}).meta({ title: "spangate plans" }) satisfies z.ZodType<PlansInput>;

export type PlanDefinition = z.output<typeof planSchema>;

/** @throws ConfigError */
export function checkPlan(input: unknown): PlanDefinition {
  return validate(planSchema, input, "plan");
}

/** @throws ConfigError */
export function checkPlans(input: unknown, source: string): PlanDefinition[] {
  return validate(plansSchema, input, source).plans;
}

/** The JSON Schema of one plan, to give a planner model. */
export function planJsonSchema(): Record<string, unknown> {
  return z.toJSONSchema(planSchema, { io: "input", target: "draft-7" });
}
