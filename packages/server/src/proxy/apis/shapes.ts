import { isObject, type Json } from "../../../../core/src/index.js";
import { UnreadableAnswer } from "../../exchange/answer-parts.js";
import type { JsonObject } from "../../http/json-body.js";

const CALL_NAME = /^(?:tool_?(?:use|calls?)|function_?call)$/i;

/** @throws UnreadableAnswer */
export function objectAt(holder: JsonObject, key: string): JsonObject {
  const value = holder[key];
  if (!isObject(value)) throw new UnreadableAnswer(`${key} is no object`);
  return value;
}

/** @throws UnreadableAnswer */
export function objectsAt(holder: JsonObject, key: string): JsonObject[] {
  const value = holder[key];
  if (!Array.isArray(value) || !value.every((item) => isObject(item)))
    throw new UnreadableAnswer(`${key} is no list of objects`);
  return value;
}

/** Text that may be left out. @throws UnreadableAnswer */
export function textAt(holder: JsonObject, key: string): string {
  const value = holder[key] ?? "";
  if (typeof value !== "string") throw new UnreadableAnswer(`${key} is no text`);
  return value;
}

/** Checks data that the proxy passes on unjudged. @throws UnreadableAnswer if anything in it is named like a call. */
export function refuseCallsIn(root: Json): void {
  const pending = [root];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node === null || typeof node !== "object") continue;
    for (const key in node) {
      const value = (node as JsonObject)[key] ?? null;
      const isFilled = value !== null && typeof value === "object" && Object.keys(value).length > 0;
      if (key === "type" ? typeof value === "string" && CALL_NAME.test(value) : isFilled && CALL_NAME.test(key))
        throw new UnreadableAnswer("it has a call where the API has none");
      if (isFilled) pending.push(value);
    }
  }
}
