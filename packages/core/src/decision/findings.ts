import { keptIn } from "../collections.js";
import type { Json } from "../content/json.js";
import { digest } from "../digest.js";
import type { OriginIndex } from "../origins/origin-index.js";
import type { Discount } from "../origins/sighting.js";
import type { Value } from "../origins/values.js";
import { isWeak, soughtAs, type WeakScope, weakOriginsOf } from "../origins/weak-origins.js";
import { type Guard, needsOrigins } from "../policy/guard.js";
import { sameItems } from "../same-items.js";
import { type GuardedValue, guardedValues } from "./guarded-values.js";

/** What is known of a guarded value. It holds nothing of the value itself, so a span can carry it. */
export interface ValueFinding {
  readonly origins: readonly string[];
  readonly allowed: boolean;
  /** For a value that may be stopped: the event in which it first stood, and why some text that holds it doesn't count. */
  readonly source?: number | undefined;
  readonly discount?: Discount | undefined;
}

/** What was found at one guard's path. */
export interface GuardFinding {
  readonly path: string;
  /** Whether the call has a value there, even one that holds none of the `only` types. */
  readonly present: boolean;
  /** The distinct findings among the values. */
  readonly values: readonly ValueFinding[];
  /** The guard's `only` and the digest of its `allow`, as they were when the values were examined. */
  readonly only: readonly string[];
  readonly allowDigest: string;
  /** The weak origins that were looked for. A value may have others. */
  readonly sought?: readonly string[] | undefined;
  /** For a glob: the digest of the paths that it left to other guards. */
  readonly besides?: string | undefined;
}

/** Whether a user's message had one of the tool's `requestedBy` words. `basis` is the digest of those words. */
export interface RequestFinding {
  readonly made: boolean;
  readonly basis: string;
}

export interface GuardScope extends WeakScope {
  readonly exposed: boolean;
  /** False if the tool has `requestedBy` and the user didn't ask, so that no weak origin counts. */
  readonly requested: boolean;
  /** The events of a sub-agent are numbered apart from those of the parent whose origins it shares. */
  readonly inSubAgent: boolean;
}

const NO_SCOPE: GuardScope = { tool: "", known: undefined, exposed: true, requested: true, inSubAgent: false };

export function examineGuard(guard: Guard, args: Json, index: OriginIndex, scope = NO_SCOPE): GuardFinding {
  return examineValues(guard, guardedValues(guard, args), index, scope);
}

export function examineValues(
  guard: Guard,
  { present, values }: { readonly present: boolean; readonly values: readonly Value[] },
  index: OriginIndex,
  scope: GuardScope,
): GuardFinding {
  const { path, only, allowDigest, always } = guard;
  if (!needsOrigins(guard)) return { path, present, values: [], only, allowDigest, besides: besidesDigest(guard) };
  const examine = examinerOf(guard, index, scope);
  const distinct: ValueFinding[] = [];
  const isNew = values.length > 1 ? onceEach() : undefined;
  for (const value of values) {
    const finding = examine(value);
    if (isNew && !isNew(finding)) continue;
    const fails = (scope.exposed || always) && !passes(finding, guard, scope.requested);
    const sighting = fails ? index.firstSighting(value) : undefined;
    const source = scope.inSubAgent ? undefined : sighting?.passage.seq;
    distinct.push(
      sighting ? { origins: finding.origins, allowed: false, source, discount: sighting.discount } : finding,
    );
  }
  const sought = soughtBy(guard, scope);
  if (!sought && !guard.besides) return { path, present, values: distinct, only, allowDigest };
  return { path, present, values: distinct, only, allowDigest, sought, besides: besidesDigest(guard) };
}

/** Returns a test that is true the first time that it sees each kind of finding. */
function onceEach(): (finding: ValueFinding) => boolean {
  const seen = new Set<string>();
  return ({ allowed, origins }) => seen.size < seen.add(`${allowed} ${origins.join("\n")}`).size;
}

function soughtBy({ from }: Guard, { known }: WeakScope): string[] | undefined {
  return from.some(isWeak) ? from.filter(isWeak).map((origin) => soughtAs(origin, known)) : undefined;
}

export function failingValues(guard: Guard, args: Json, index: OriginIndex, scope: GuardScope): GuardedValue[] {
  const test = valueTest(guard, index, scope);
  return guardedValues(guard, args).values.filter((value) => !test(value));
}

/** Returns a test of whether a value passes the guard. */
export function valueTest(guard: Guard, index: OriginIndex, scope: GuardScope): (value: Value) => boolean {
  const examine = examinerOf(guard, index, scope);
  return (value) => passes(examine(value), guard, scope.requested);
}

export function passes({ origins, allowed }: ValueFinding, { from }: Guard, requested: boolean): boolean {
  return allowed || origins.some((origin) => from.includes(origin) && (requested || !isWeak(origin)));
}

/** The finding for the arguments that this guard takes. One that was recorded for the same glob may be for others. */
export function findingAt(guard: Guard, findings: readonly GuardFinding[]): GuardFinding | undefined {
  return findings.find(({ path, besides }) => path === guard.path && besides === besidesDigest(guard));
}

/** The same, but only if it also looked for the same kinds of value in those arguments. */
export function findingFor(guard: Guard, findings: readonly GuardFinding[]): GuardFinding | undefined {
  const finding = findingAt(guard, findings);
  return finding?.present && !sameItems(finding.only, guard.only) ? undefined : finding;
}

const besidesDigests = new WeakMap<readonly string[], string>();

function besidesDigest({ besides }: Guard): string | undefined {
  return besides && keptIn(besidesDigests, besides, () => digest(besides, 6));
}

function examinerOf({ from, allow }: Guard, index: OriginIndex, scope: WeakScope): (value: Value) => ValueFinding {
  const wanted = from.filter(isWeak);
  return (value) => {
    const origins = index.originsOf(value);
    if (wanted.length > 0) origins.push(...weakOriginsOf(value, wanted, index, scope));
    return { origins, allowed: allow?.(value) ?? false };
  };
}
