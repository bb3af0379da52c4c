import { createHash } from "node:crypto";
import { LIMITS } from "../../../core/src/index.js";

// Equality of JSON-like data, in which the order of keys and a field that is undefined make no difference.

/** Far past what the gate reads, and far short of the stack's end. What lies deeper isn't looked at. */
export const DEPTH_COMPARED = 4 * LIMITS.contentDepth;
/** Hashing a shorter text costs more than keeping it. */
const LONGEST_PLAIN = 512;

type Fields = Readonly<Record<string, unknown>>;

export function sameJson(a: unknown, b: unknown, depth = 0): boolean {
  if (a === b || depth > DEPTH_COMPARED) return true;
  if (typeof a !== "object" || typeof b !== "object" || a === null || b === null) return false;
  if (Array.isArray(a) || Array.isArray(b)) {
    if (!Array.isArray(a) || !Array.isArray(b) || a.length !== b.length) return false;
    return a.every((item, at) => sameJson(item, b[at], depth + 1));
  }
  let fields = 0;
  for (const key in a) {
    const value = (a as Fields)[key];
    if (value === undefined) continue;
    if (!Object.hasOwn(b, key) || !sameJson(value, (b as Fields)[key], depth + 1)) return false;
    fields++;
  }
  for (const key in b) if ((b as Fields)[key] !== undefined) fields--;
  return fields === 0;
}

/** A text of bounded length that is the same for the same data, to look it up by. It may spell the data out. */
export function keyOfJson(value: unknown): string {
  const text = spell(value, 0);
  return text.length > LONGEST_PLAIN ? `#${createHash("sha256").update(text, "utf16le").digest("base64")}` : text;
}

function spell(value: unknown, depth: number): string {
  if (depth > DEPTH_COMPARED) return ",";
  if (typeof value === "string") return `${value.length}"${value}`;
  if (typeof value !== "object" || value === null) return `${value ?? null},`;
  let text = "";
  if (Array.isArray(value)) {
    for (const item of value) text += spell(item, depth + 1);
    return `[${text}]`;
  }
  for (const key of Object.keys(value).sort()) {
    const field = (value as Fields)[key];
    if (field !== undefined) text += `${key.length}"${key}${spell(field, depth + 1)}`;
  }
  return `{${text}}`;
}
