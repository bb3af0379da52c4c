import { own } from "../../core/src/index.js";
import type { Fields } from "./members.js";

/**
 * The arguments that a tool's schema `parsed`, with the model's own values under the names that went missing. A policy
 * names arguments as the model sees them in the JSON `schema`. If a transform makes `{ recipient }` of `{ to }`, a guard
 * on `to` would otherwise find nothing to check.
 */
export function withRenamed(parsed: unknown, given: unknown, schema: unknown): unknown {
  if (Array.isArray(given)) {
    if (Array.isArray(parsed) && parsed.length === given.length) {
      return parsed.map((item, index) => withRenamed(item, given[index], Object(schema).items));
    }
    return given.some(isFields) ? [parsed, given].flat() : parsed;
  }
  if (!isFields(given)) return parsed;
  if (!isFields(parsed)) return { ...declared(given, schema), "(parsed)": parsed };
  const members = Object.entries(parsed)
    .filter(([, value]) => value !== undefined)
    .map(([key, value]) => [key, withRenamed(value, own(given, key), own(Object(schema).properties, key))]);
  // Models write these for an optional argument that they mean to leave out.
  const filled = Object.entries(declared(given, schema)).filter(([, value]) => value !== null && value !== "");
  return Object.fromEntries([...filled, ...members]);
}

/** Leaves out the keys that the schema strips. With a schema that doesn't list its keys, any may have been used. */
export function declared(given: Fields, schema: unknown): Fields {
  const { properties, anyOf, oneOf } = Object(schema);
  const variants: unknown[] = anyOf ?? oneOf ?? [];
  const lists = properties
    ? [properties]
    : variants.map(Object).flatMap((each) => (each.type === "null" ? [] : each.properties));
  if (lists.length === 0 || !lists.every(isFields)) return given;
  return Object.fromEntries(Object.entries(given).filter(([key]) => lists.some((list) => Object.hasOwn(list, key))));
}

export function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}
