import { decodeJson, type Json, LIMITS } from "../../../core/src/index.js";
import type { Attributes } from "../spans/span.js";
import { FormatError, isObject } from "./format.js";
import { readAttributes, readValue } from "./otlp-attributes.js";

const TYPED_VALUE = /^(?:string|int|double|bool|array|kvlist|bytes)(?:Value|_value)$/;

/** Attributes as dumps and databases hold them: an object, its JSON text, or a list of keys and values. */
export function readLooseAttributes(stored: Json | undefined): Attributes {
  if (stored === undefined || stored === null || stored === "") return {};
  const held = typeof stored === "string" ? decodeJson(stored) : stored;
  if (Array.isArray(held)) return readAttributes(held.map(asKeyValue));
  if (!isObject(held)) throw new FormatError("the attributes are not an object or a list of keys and values");
  const entries: [string, Json][] = [];
  for (const [key, value] of Object.entries(held)) {
    const keys = isObject(value) ? Object.keys(value) : [];
    if (keys.length === 1 && TYPED_VALUE.test(keys[0] ?? "")) entries.push([key, readValue(value, 0)]);
    else if (isObject(value) && !key.includes(".")) addNested(entries, key, value, 0);
    else entries.push([key, value]);
  }
  return Object.fromEntries(entries);
}

/** Go's exporter writes `{Key, Value: {Type, Value}}`, and databases write pairs. */
function asKeyValue(item: Json): Json {
  if (Array.isArray(item)) return { key: item[0] ?? null, value: item[1] ?? null };
  if (!isObject(item) || !("Key" in item)) return item;
  return { key: item.Key ?? null, value: (isObject(item.Value) ? item.Value.Value : item.Value) ?? null };
}

/** Some stores write `a.b` as `{a: {b: …}}`. The attribute may have been `a` or `a.b`, so both are kept. */
function addNested(entries: [string, Json][], key: string, value: Json, depth: number): void {
  if (depth > LIMITS.contentDepth) {
    throw new FormatError(`an attribute is nested more than ${LIMITS.contentDepth} deep`);
  }
  entries.push([key, value]);
  if (!isObject(value) && !(Array.isArray(value) && value.some(isObject))) return;
  for (const [name, inner] of Object.entries(value)) addNested(entries, `${key}.${name}`, inner, depth + 1);
}
