import * as z from "zod";
import { digest } from "../digest.js";
import { BUILT_IN_TYPES, type BuiltInType } from "../identifiers/identifiers.js";
import { type AllowList, compileAllowList } from "../origins/allow.js";
import { compileDenyList } from "../origins/deny.js";
import { asList, choice, closedObject, describe, oneOrMany } from "./validation.js";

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

/** What the values at one argument path must satisfy. */
export interface Guard {
  readonly path: string;
  readonly from: readonly string[];
  /** Undefined when nothing is allowed by pattern. */
  readonly allow: AllowList | undefined;
  readonly only: readonly BuiltInType[];
  readonly always: boolean;
  /** Tells a replay whether recorded findings were matched against this same `allow`. */
  readonly allowDigest: string;
  /** For a glob: the paths and globs whose values it leaves to other guards. */
  readonly besides?: readonly string[];
  /** Left out if there are none, so that a plan without them keeps its hash. */
  readonly limits?: Limits;
}

/** A guard's `deny`, `min` and `max`. */
export interface Limits {
  readonly deny: AllowList | undefined;
  /** A number, or a `field` origin. */
  readonly min: number | string | undefined;
  readonly max: number | string | undefined;
  /** The guard has no `from` or `allow`, so its values need no origin. */
  readonly standAlone: boolean;
  readonly digest: string;
}

export function compileGuards(guards: z.output<typeof guardsSchema>): Guard[] {
  return Object.entries(guards).map(([path, entry]) => {
    const options = typeof entry === "string" || Array.isArray(entry) ? { from: entry } : entry;
    const allow = asList(options.allow);
    return {
      path,
      from: asList(options.from),
      allow: allow.length > 0 ? compileAllowList(allow) : undefined,
      only: asList(options.only).sort(),
      always: options.always ?? false,
      allowDigest: allow.length > 0 ? digest(allow, 8) : "",
      ...compileLimits(options),
    };
  });
}

function compileLimits({ from, allow, deny, min, max }: z.output<typeof guardOptions>): Pick<Guard, "limits"> {
  if ((deny ?? min ?? max) === undefined) return {};
  const denied = asList(deny);
  const standAlone = (from ?? allow) === undefined;
  const denyList = denied.length > 0 ? compileDenyList(denied) : undefined;
  return { limits: { deny: denyList, min, max, standAlone, digest: digest([denied, min, max], 8) } };
}

export function needsOrigins({ limits }: Guard): boolean {
  return !limits?.standAlone;
}

export function hasFieldBound({ limits }: Guard): boolean {
  return typeof limits?.min === "string" || typeof limits?.max === "string";
}

export function needsFields(guard: Guard): boolean {
  return guard.from.some((origin) => origin.startsWith("field")) || hasFieldBound(guard);
}
