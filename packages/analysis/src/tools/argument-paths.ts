import { isObject, type Json, type Scalar } from "../../../core/src/index.js";

const MAX_DEPTH = 4;
/** A key that looks like a field's name and not like data, such as an address, and that a dotted path can spell. */
const FIELD_NAME = /^(?!__proto__$)[\p{L}_][\p{L}\p{N}_-]{0,63}$/u;

type Schema = Readonly<Record<string, Json>>;

export function isArgumentPath(keys: readonly string[]): boolean {
  return keys.length > 0 && keys.every((key) => FIELD_NAME.test(key));
}

/** Visits each string, number and boolean of a call's arguments with its keys. Lists are passed through. */
export function visitArguments(
  value: Json,
  visit: (keys: readonly string[], scalar: Scalar) => void,
  keys: readonly string[] = [],
): void {
  if (value === null || keys.length > MAX_DEPTH) return;
  if (Array.isArray(value)) for (const item of value) visitArguments(item, visit, keys);
  else if (typeof value !== "object") visit(keys, value);
  else for (const [key, member] of Object.entries(value)) visitArguments(member, visit, [...keys, key]);
}

/** The same for the JSON Schema of a tool's arguments. An item of a list or a union keeps the outer `description`. */
export function visitSchema(
  schema: Json | undefined,
  visit: (keys: readonly string[], leaf: Schema) => void,
  keys: readonly string[] = [],
): void {
  if (!isObject(schema) || keys.length > MAX_DEPTH) return;
  const { properties, items, anyOf, oneOf, type, description = null } = schema;
  const nested = [items, anyOf, oneOf].flat().filter((each) => each !== undefined);
  for (const each of nested) visitSchema(isObject(each) ? { description, ...each } : each, visit, keys);
  if (properties && typeof properties === "object") {
    for (const [key, member] of Object.entries(properties)) visitSchema(member, visit, [...keys, key]);
  } else if (nested.length === 0 && type !== "null") visit(keys, schema);
}
