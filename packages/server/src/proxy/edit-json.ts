import { parse, stringify } from "lossless-json";
import type { JsonObject } from "../http/json-body.js";

/**
 * Changes a JSON object's text and leaves its numbers as they were spelled. `JSON.parse` would round a 64-bit id, and a
 * call would then run with another value than the one that was judged.
 */
export function editJson(text: string, edit: (copy: JsonObject) => void): string {
  const copy = parse(text) as JsonObject;
  edit(copy);
  return stringify(copy) ?? "";
}
