import * as z from "zod";
import { BUILT_IN_TYPES } from "../identifiers/identifiers.js";
import { choice, closedObject, describe, oneOrMany } from "./validation.js";

const ORIGINS =
  "trusted, user, system, input:NAME, tool:NAME, step:NAME, field, field:TOOL#PATH, seen, site, known, approved";

const notAnOrigin = {
  error: ({ input }: { input?: unknown }) => `${describe(input)} is not an origin; choose ${ORIGINS}`,
};
const origin = z
  .string(notAnOrigin)
  .regex(
    /^(?:trusted|user|system|(?:input|tool|step):\S.*|field(?::[^\s#][^#]*(?:#[^.[\]*]+(?:\.[^.[\]*]+)*)?)?|seen|site|known|approved)$/,
    notAnOrigin,
  );
const origins = oneOrMany(origin, `an origin (${ORIGINS})`);

export const pathSchema = z
  .string({ error: "expected a dotted path, such as message.to" })
  .regex(/^[^.[\]*]+(?:\.[^.[\]*]+)*$/, {
    error: ({ input }) => `${describe(input)} is not a dotted path; write items.id, which passes through arrays`,
  })
  .refine((path) => path === path.trim(), "a path can't start or end with a space");

const guardPath = z
  .string({ error: "expected a dotted path, such as message.to" })
  .regex(/^[^.[\]*]+(?:\.[^.[\]*]+)*$|^(?=.*\*)(?:[^.[\]{}]|\{[^.[\]{}]*\})+$/, {
    error: ({ input }) =>
      `${describe(input)} is not a dotted path; write items.id, which passes through arrays, or a glob for one name, such as "*_id"`,
  })
  .refine((path) => path === path.trim(), "a path can't start or end with a space");

const pattern = z
  .string()
  .regex(/\S/, "a pattern can't be empty")
  .refine((text) => !text.includes("*") || !/[{}]/.test(text.replace(/\{[^{}]*\}/g, "")), {
    error: ({ input }) => `${describe(input)} has an unpaired or nested brace; write /srv/*.{md,txt}`,
  });
const allowed = z.union([pattern, z.number(), z.boolean()], { error: "expected a pattern, number or boolean" });
export const patternsSchema = oneOrMany(allowed, "a pattern, number or boolean");

const notABound = {
  error: ({ input }: { input?: unknown }) =>
    `${describe(input)} is not a bound; write a number, or a field such as "field:get_order#total"`,
};
const bound = z.union(
  [z.number(notABound), z.string(notABound).regex(/^field:[^\s#][^#]*#[^.[\]*]+(?:\.[^.[\]*]+)*$/, notABound)],
  notABound,
);

const guardOptions = closedObject({
  from: origins.optional().describe("The origins that a value may have."),
  allow: patternsSchema.optional().describe("Values that need no origin. * is a wildcard."),
  only: oneOrMany(choice(BUILT_IN_TYPES), `one of ${BUILT_IN_TYPES.join(", ")}`)
    .refine((types) => types.length > 0, `name at least one of ${BUILT_IN_TYPES.join(", ")}`)
    .optional()
    .describe(`Check only these identifiers inside the text: ${BUILT_IN_TYPES.join(", ")}.`),
  always: z
    .boolean({ error: "expected true or false" })
    .optional()
    .describe("Check from the start, not only once the conversation is exposed."),
  deny: patternsSchema.optional().describe("Values that never pass, whatever their origin."),
  min: bound.optional().describe("The least number that passes, or the result's field that holds it."),
  max: bound.optional().describe("The greatest number that passes, or the result's field that holds it."),
})
  .refine(
    ({ from, allow, deny, min, max }) => (from ?? allow ?? deny ?? min ?? max) !== undefined,
    "needs from, allow, deny, min or max",
  )
  .refine(({ min, max }) => typeof min !== "number" || typeof max !== "number" || min <= max, {
    error: "is greater than max, so no value could pass",
    path: ["min"],
  })
  .refine(({ only, min, max }) => only === undefined || (min ?? max) === undefined, {
    error: "picks addresses and links, which min and max can't compare",
    path: ["only"],
  });

export const linkOriginsSchema = z.union(
  [origins, closedObject({ from: origins.optional(), allow: patternsSchema.optional() })],
  { error: `expected an origin (${ORIGINS}), a list of them, or a mapping with from and allow` },
);

export const guardsSchema = z
  .record(
    guardPath,
    z.union([origins, guardOptions], {
      error: `expected an origin (${ORIGINS}), a list of them, or a mapping with from, allow, only, always, deny, min, max`,
    }),
    { error: "expected a mapping from an argument's path to its origins, such as { to: trusted }" },
  )
  .describe("For each argument path, where its values must have come from.");

export type GuardEntries = z.output<typeof guardsSchema>;
export type GuardOptions = z.output<typeof guardOptions>;
