/// <reference lib="es2024.string" />
import { LRUCache } from "lru-cache";
import type { Json } from "../../../core/src/index.js";
import type { Attributes } from "../spans/span.js";
import { jsonText } from "./json-text.js";

// Packed attributes are fields with tabs between: the keys, the values as a JSON list, and then the long strings, for
// each of which that list has a null. Most of a span is JSON inside strings, and escaping and parsing that again would
// cost more than reading it did. So a long string stands as it is wherever it can.

/** Ends each key in the list of keys. */
const KEY_END = "\x01";
/** Opens a field that is JSON, because it can't stand as it is. */
const MARK = "\x02";
const SHORT_CHARACTERS = 48;

/**
 * The spans of an archive have few different lists of keys, and copying an object is far quicker than adding keys to
 * one.
 */
const blanks = new LRUCache<string, { readonly keys: readonly string[]; readonly attributes: Attributes }>({
  maxSize: 1_000_000,
  sizeCalculation: (_, keys) => keys.length + 100,
});

export function packAttributes(attributes: Attributes): string {
  let keys = "";
  let areKeysPlain = true;
  const values: Json[] = [];
  let longFields = "";
  for (const key in attributes) {
    const value = attributes[key];
    if (value === undefined) continue;
    keys += key + KEY_END;
    areKeysPlain &&= !key.includes(KEY_END);
    const isApart = standsApart(value);
    values.push(isApart ? null : value);
    if (isApart) longFields += `\t${typeof value === "string" && isPlain(value) ? value : MARK + jsonText(value)}`;
  }
  if (!areKeysPlain || !isPlain(keys))
    keys = MARK + jsonText(Object.keys(attributes).filter((key) => attributes[key] !== undefined));
  return `${keys}\t${jsonText(values)}${longFields}`;
}

/** A long string does, and so does whatever JSON would write as null. */
function standsApart(value: Json): boolean {
  if (typeof value === "string") return value.length > SHORT_CHARACTERS;
  return value === null || (typeof value === "number" && !Number.isFinite(value));
}

/** Reads the packed attributes that start at `start` and end with the line. */
export function unpackAttributes(line: string, start = 0): Attributes {
  const fields = line.slice(start).split("\t");
  const { keys, attributes: blank } = blankFor(fields[0] ?? "");
  const values: Json[] = JSON.parse(fields[1] ?? "");
  const attributes = { ...blank };
  let nextLong = 2;
  for (let at = 0; at < keys.length; at++)
    attributes[keys[at] ?? ""] = values[at] ?? fromField(fields[nextLong++] ?? "", line);
  return attributes;
}

function blankFor(field: string): NonNullable<ReturnType<typeof blanks.get>> {
  const known = blanks.get(field);
  if (known) return known;
  const keys: string[] = field[0] === MARK ? JSON.parse(field.slice(1)) : field.split(KEY_END).slice(0, -1);
  const built = Object.fromEntries(keys.map((key) => [key, null]));
  const json = JSON.stringify(built);
  // Through JSON, V8 lays the object out for quick copies, and gives keys that need no look-up. But Node 24 can read a
  // key with an escape, such as a tab, as a backslash that an earlier object had in its place.
  const attributes: Attributes = json.includes("\\") ? built : JSON.parse(json);
  const blank = { keys: Object.keys(attributes), attributes };
  blanks.set(detached(field), blank);
  return blank;
}

/** Half of a surrogate pair wouldn't survive UTF-8. */
function isPlain(text: string): boolean {
  return text[0] !== MARK && !text.includes("\t") && !text.includes("\n") && text.isWellFormed();
}

function fromField(field: string, line: string): Json {
  if (field[0] === MARK) return JSON.parse(field.slice(1));
  return field.length > line.length / 2 ? field : detached(field);
}

/** V8 keeps a whole line for as long as a piece of it is in use, and a model span's line holds all its history. */
function detached(text: string): string {
  return ` ${text}`.slice(1);
}
