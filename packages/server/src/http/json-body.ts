import { isObject, type Json, parseJsonExactly, WEIGHTS } from "../../../core/src/index.js";
import { Refusal } from "./refusal.js";

export type JsonObject = { [key: string]: Json };

/** The most objects and arrays in one request. `{}` is two bytes on the wire, and can take hundreds in memory. */
const MAX_OBJECTS = 2_000_000;
/** The memory that one parsed object takes, including the copy that is made when it is read as a message. */
const OBJECT_BYTES = 128;
const OPEN_BRACE = 0x7b;
const OPEN_BRACKET = 0x5b;
const UTF8 = new TextDecoder();

/**
 * An upper bound on the objects and arrays in this JSON. Brackets inside strings count too, because a string may hold
 * JSON, such as a call's arguments, that is parsed later.
 */
export function countJsonObjects(bytes: Uint8Array): number {
  let objects = 0;
  for (const opening of [OPEN_BRACE, OPEN_BRACKET])
    for (let at = bytes.indexOf(opening); at >= 0; at = bytes.indexOf(opening, at + 1)) objects++;
  return objects;
}

/** Roughly the bytes that this JSON takes once it is parsed and read. */
export function weightOfJson(bytes: Uint8Array): number {
  return WEIGHTS.character * bytes.length + OBJECT_BYTES * countJsonObjects(bytes);
}

export function textOfBody(body: Uint8Array): string {
  return UTF8.decode(body);
}

/** @throws Refusal unless the body is one JSON object of a size that can be judged. */
export function parseJsonBody(body: Uint8Array): JsonObject {
  if (body.length > MAX_OBJECTS && countJsonObjects(body) > MAX_OBJECTS)
    throw new Refusal(413, `the body has over ${MAX_OBJECTS} objects and arrays`);
  let value: Json;
  try {
    value = parseJsonExactly(textOfBody(body));
  } catch {
    throw new Refusal(400, "the body is not valid JSON");
  }
  if (!isObject(value)) throw new Refusal(400, "the body must be a JSON object");
  return value;
}
