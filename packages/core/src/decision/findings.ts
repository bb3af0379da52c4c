import { scalarsIn, valuesAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { guardedIdentifiers } from "../links/guarded-identifiers.js";
import type { OriginIndex } from "../origins/origin-index.js";
import { identifierValue, parseValues, type Value } from "../origins/values.js";
import type { Guard } from "../policy/guard.js";
import { withoutContactName } from "./contacts.js";

/** What is known of a guarded value. It holds nothing of the value itself, so a span can carry it. */
export interface ValueFinding {
  readonly origins: readonly string[];
  readonly allowed: boolean;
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
}

export function examineGuard(guard: Guard, args: Json, origins: OriginIndex): GuardFinding {
  const { path, only, allowDigest } = guard;
  const { present, values } = guardedValues(guard, args);
  const all = values.map((value) => ({ origins: origins.originsOf(value), allowed: guard.allow?.(value) ?? false }));
  const distinct = all.length < 2 ? all : [...new Map(all.map((each) => [JSON.stringify(each), each])).values()];
  return { path, present, values: distinct, only, allowDigest };
}

/** The values that a guard looks at in a call's arguments. */
export function guardedValues({ path, only }: Guard, args: Json): { present: boolean; values: Value[] } {
  const keepKey = (key: string): boolean =>
    findIdentifiers(key).length > 0 || (only.length > 0 && guardedIdentifiers(key, only).length > 0);
  const scalars = scalarsIn(valuesAt(args, path), { keepKey, valuesOf: withoutContactName });
  const values: Value[] = [];
  for (const scalar of scalars) {
    const found =
      only.length === 0 ? parseValues(scalar) : guardedIdentifiers(String(scalar), only).map(identifierValue);
    for (const value of found) values.push(value);
  }
  return { present: scalars.length > 0, values };
}
