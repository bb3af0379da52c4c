import { scalarsIn, valuesAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { guardedIdentifiers } from "../links/guarded-identifiers.js";
import { identifierValue, parseValues, type Value } from "../origins/values.js";
import { isWeak } from "../origins/weak-origins.js";
import { type Argument, argumentsMatching, isArgumentGlob } from "../policy/argument-glob.js";
import type { Guard } from "../policy/guard.js";
import { withoutContactName } from "./contacts.js";

/** A guarded value, and the path of the argument that holds it. */
export type GuardedValue = Value & { readonly argument: string };

/** The values that a guard looks at in a call's arguments. */
export function guardedValues(guard: Guard, args: Json): { present: boolean; values: GuardedValue[] } {
  const { only, from } = guard;
  const guarded = guardedArguments(guard, args);
  // A weak origin may lead to an attacker's page, whose script can read an anchor.
  const withAnchors = only.length > 0 && from.some(isWeak);
  const values: GuardedValue[] = [];
  for (const { path, scalar } of guarded) {
    const found =
      only.length === 0
        ? parseValues(scalar)
        : guardedIdentifiers(String(scalar), only, withAnchors).map(identifierValue);
    // These objects are new, and copying each would slow every call.
    for (const value of found) values.push(Object.assign(value, { argument: path }));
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
  return scalarsIn(valuesAt(args, path), { keepKey, valuesOf }).map((scalar) => ({ path, scalar }));
}
