import { decodeJson, decodePython, isObject, type Json, parseJsonExactly } from "../../../core/src/index.js";
import { captureExactly } from "./attribute-values.js";
import type { Captured } from "./message.js";

const NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;
const QUOTED_NUMBER = /(?<=['"])-?[\d.]+(?=['"])/g;

/** Reads a call's arguments, which Python instrumentation may print as a dict: `{'to': 'ann@example.com'}`. */
export function readArguments(value: Json | undefined): Captured {
  const captured = captureExactly(value);
  const text = captured.content;
  if (typeof text !== "string" || !/^\s*\{\s*['"]/.test(text) || decodeJson(text) !== undefined) return captured;
  const printed = decodePython(text);
  return isObject(printed) ? { content: withNumbers(printed, new Set(text.match(QUOTED_NUMBER))) } : captured;
}

/** `decodePython` leaves `5` as text, which wouldn't match the same call in a model's JSON. */
function withNumbers(value: Json, quoted: ReadonlySet<string>): Json {
  if (typeof value === "string")
    return NUMBER.test(value) && !quoted.has(value) ? parseJsonExactly(` ${value}`) : value;
  if (Array.isArray(value)) return value.map((item) => withNumbers(item, quoted));
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, withNumbers(field, quoted)]));
}
