import { type Scalar, scalarsIn, valuesAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { digest } from "../digest.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { guardedIdentifiers } from "../links/guarded-identifiers.js";
import type { Discount, OriginIndex } from "../origins/origin-index.js";
import { identifierValue, parseValues, type Value } from "../origins/values.js";
import { isWeak, soughtAs, type WeakScope, weakOriginsOf } from "../origins/weak-origins.js";
import { type Argument, argumentsMatching, isArgumentGlob } from "../policy/argument-glob.js";
import type { Guard } from "../policy/guard.js";
import { withoutContactName } from "./contacts.js";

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
  /** False if the tool has `requestedBy` and the user didn't ask, so that no weak origin counts. */
  readonly requested: boolean;
  /** The events of a sub-agent are numbered apart from those of the parent whose origins it shares. */
  readonly inSubAgent: boolean;
}

const NO_SCOPE: GuardScope = { tool: "", known: undefined, requested: true, inSubAgent: false };

export function examineGuard(guard: Guard, args: Json, index: OriginIndex, scope = NO_SCOPE): GuardFinding {
  const { path, only, allowDigest, from } = guard;
  const { present, values } = guardedValues(guard, args);
  const distinct = new Map<string, ValueFinding>();
  for (const value of values) {
    const finding = examineValue(guard, value, index, scope);
    const key = `${finding.allowed} ${finding.origins.join("\n")}`;
    if (distinct.has(key)) continue;
    if (passes(finding, guard, scope.requested)) distinct.set(key, finding);
    else {
      const { passage, discount } = index.firstSighting(value) ?? {};
      distinct.set(key, { ...finding, source: scope.inSubAgent ? undefined : passage?.seq, discount });
    }
  }
  const sought = from.filter(isWeak).map((origin) => soughtAs(origin, scope.known));
  return {
    ...{ path, present, values: [...distinct.values()], only, allowDigest },
    ...(sought.length > 0 && { sought }),
    ...(guard.besides && { besides: besidesDigest(guard) }),
  };
}

export function examineValue(guard: Guard, value: Value, index: OriginIndex, scope: WeakScope): ValueFinding {
  const origins = [...index.originsOf(value), ...weakOriginsOf(value, guard.from.filter(isWeak), index, scope)];
  return { origins, allowed: guard.allow?.(value) ?? false };
}

export function passes({ origins, allowed }: ValueFinding, { from }: Guard, requested: boolean): boolean {
  return allowed || origins.some((origin) => from.includes(origin) && (requested || !isWeak(origin)));
}

export function besidesDigest({ besides }: Guard): string | undefined {
  return besides && digest(besides, 6);
}

/** A guarded value, and the path of the argument that holds it. */
export type GuardedValue = Value & { readonly argument: string };

/** The values that a guard looks at in a call's arguments. */
export function guardedValues(guard: Guard, args: Json): { present: boolean; values: GuardedValue[] } {
  const { only } = guard;
  const guarded = guardedArguments(guard, args);
  const values: GuardedValue[] = [];
  for (const { path, scalar } of guarded) {
    const found =
      only.length === 0 ? parseValues(scalar) : guardedIdentifiers(String(scalar), only).map(identifierValue);
    for (const value of found) values.push({ ...value, argument: path });
  }
  return { present: guarded.length > 0, values };
}

function guardedArguments(guard: Guard, args: Json): Argument[] {
  const { path, only } = guard;
  const keepKey = (key: string): boolean =>
    findIdentifiers(key).length > 0 || (only.length > 0 && guardedIdentifiers(key, only).length > 0);
  if (isArgumentGlob(path)) return argumentsMatching(guard, args, { keepKey, membersOf: withoutContactName });
  const valuesOf = (record: Readonly<Record<string, Json>>): Json[] =>
    withoutContactName(record).map(([, member]) => member);
  return scalarsIn(valuesAt(args, path), { keepKey, valuesOf }).map((scalar: Scalar) => ({ path, scalar }));
}
