import { type Json, LIMITS } from "../../../core/src/index.js";
import { setAttribute } from "../spans/span.js";
import { FormatError, isObject, objectsIn } from "./format.js";

/** OTLP's list of keys and typed values, as a plain object. */
export function readAttributes(list: Json | undefined, depth = 0): Record<string, Json> {
  const attributes: Record<string, Json> = {};
  for (const { key, value } of objectsIn(list, "attributes")) {
    if (typeof key !== "string") throw new FormatError("an attribute has no `key`");
    setAttribute(attributes, key, readValue(value, depth));
  }
  return attributes;
}

export function readValue(value: Json | undefined, depth: number): Json {
  if (!isObject(value)) return value ?? null;
  const text = value.stringValue ?? value.string_value;
  if (typeof text === "string") return text;
  const number = value.intValue ?? value.doubleValue ?? value.int_value ?? value.double_value;
  if (typeof number === "string") return readNumber(number);
  if (depth > LIMITS.contentDepth)
    throw new FormatError(`an attribute is nested more than ${LIMITS.contentDepth} deep`);
  const array = value.arrayValue ?? value.array_value;
  if (isObject(array))
    return objectsIn(array.values, "arrayValue.values").map((item) => readValue(item as Json, depth + 1));
  const mapping = value.kvlistValue ?? value.kvlist_value;
  if (isObject(mapping)) return readAttributes(mapping.values, depth + 1);
  return number ?? text ?? value.boolValue ?? value.bool_value ?? value.bytesValue ?? value.bytes_value ?? null;
}

/** What a double can't hold stays text: a long integer, `NaN` or `Infinity`. */
function readNumber(text: string): number | string {
  const number = Number(text);
  const fits = /^-?\d+$/.test(text) ? Number.isSafeInteger(number) : Number.isFinite(number) && text.trim() !== "";
  return fits ? number : text;
}
