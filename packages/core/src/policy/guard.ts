import { asList } from "../collections.js";
import { digest } from "../digest.js";
import type { BuiltInType } from "../identifiers/identifiers.js";
import { type AllowList, compileAllowList } from "../origins/allow.js";
import { compileDenyList } from "../origins/deny.js";
import type { GuardEntries, GuardOptions } from "./guard-schema.js";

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

export function compileGuards(guards: GuardEntries): Guard[] {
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

function compileLimits({ from, allow, deny, min, max }: GuardOptions): Pick<Guard, "limits"> {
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
