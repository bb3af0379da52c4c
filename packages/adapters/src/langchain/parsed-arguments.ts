import type { ToolInput } from "./tool-input.js";

type Fields = Readonly<Record<string, unknown>>;

/**
 * What the gate judges of a tool's input: the value that its body gets. A policy names arguments as the model sees them
 * in `schema`, so one that a transform renamed or merged is kept too. Its guard would otherwise find nothing to check.
 */
export function judgedForm(input: ToolInput, schema: unknown): unknown {
  if (input.kind !== "parsed") return input.given;
  const { given, parsed } = input;
  // A string tool's body gets the bare string, which the model and the policy know as `input`.
  const isBare = typeof parsed !== "object" && isFields(given) && "input" in given;
  if (isBare && Object.keys(declared(given, schema)).length === 1) return { input: parsed };
  return withRenamed(parsed, given, schema);
}

function withRenamed(parsed: unknown, given: unknown, schema: unknown): unknown {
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
  return { ...declared(given, schema), ...Object.fromEntries(members) };
}

/** Leaves out the keys that the schema strips. With a schema that doesn't list its keys, any may have been used. */
function declared(given: Fields, schema: unknown): Fields {
  const { properties, anyOf, oneOf } = Object(schema);
  const variants: unknown[] = anyOf ?? oneOf ?? [];
  const lists = properties
    ? [properties]
    : variants.map(Object).flatMap((each) => (each.type === "null" ? [] : each.properties));
  if (lists.length === 0 || !lists.every(isFields)) return given;
  return Object.fromEntries(Object.entries(given).filter(([key]) => lists.some((list) => Object.hasOwn(list, key))));
}

/**
 * Puts back the defaults that a person was shown. A default such as a random id or the time differs when the step
 * starts again, and an approval holds only for the same arguments.
 */
export function withAskedDefaults(parsed: unknown, given: unknown, asked: unknown): unknown {
  const member = (value: unknown, key: string | number): unknown =>
    withAskedDefaults(value, own(given, key), own(asked, key));
  if (Array.isArray(parsed)) return parsed.map(member);
  if (isFields(parsed))
    return Object.fromEntries(Object.entries(parsed).map(([key, value]) => [key, member(value, key)]));
  if (given !== undefined) return parsed;
  if (parsed instanceof Date && typeof asked === "string") return new Date(asked);
  return typeof parsed !== "object" && typeof parsed === typeof asked ? asked : parsed;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && [Object.prototype, null].includes(Object.getPrototypeOf(value));
}

function own(holder: unknown, key: string | number): unknown {
  return typeof holder === "object" && holder !== null && Object.hasOwn(holder, key)
    ? Reflect.get(holder, key)
    : undefined;
}
