import { digest, type Json } from "../../../core/src/index.js";

export const TRACE_ID_DIGITS = 32;
export const SPAN_ID_DIGITS = 16;

/** All zeros stand for no id, and so do the words that scripts print for a missing parent. */
const NO_ID = /^(?:(?:0x)?[0-]*|A+=+|null|none|nil|nan|undefined|n\/a)$/i;
const PRINTABLE_ID = /^[!-~]{1,128}$/;

/**
 * An id as lower-case hex, from hex, `0x` hex, base64 or an integer. Any other text, such as a UUID, stays as it is, so
 * that it can be looked up where it came from. Only what is very long or unprintable is hashed. Undefined for no id.
 */
export function readId(id: Json | undefined, digits: number): string | undefined {
  const hex = hexOf(id, digits);
  if (hex !== undefined && hex.length <= digits) return /[^0]/.test(hex) ? hex.padStart(digits, "0") : undefined;
  const text = typeof id === "string" ? id.trim() : "";
  if (NO_ID.test(text)) return undefined;
  return PRINTABLE_ID.test(text) ? text : digest(text, digits);
}

function hexOf(id: Json | undefined, digits: number): string | undefined {
  if (typeof id === "number") return Number.isSafeInteger(id) ? fromInteger(BigInt(id), digits) : undefined;
  if (typeof id !== "string") return undefined;
  if (id.length <= digits && /^[\da-f]+$/i.test(id)) return id.toLowerCase();
  if (/^0x[\da-f]+$/i.test(id)) return id.slice(2).toLowerCase();
  // An integer too long for a double arrives as its digits.
  if (/^-?\d{1,39}$/.test(id)) return fromInteger(BigInt(id), digits);
  if (!/^[\w+/-]+={0,2}$/.test(id)) return undefined;
  const bytes = Buffer.from(id, "base64");
  // Decoding drops the last character's spare bits, which would make `span-000001` and `span-000002` one id.
  const isExact = bytes.toString("base64url").at(-1) === id.replace(/=+$/, "").at(-1);
  return bytes.length * 2 === digits && isExact ? bytes.toString("hex") : undefined;
}

/** Languages with no unsigned integers write half of all ids as negative. */
function fromInteger(id: bigint, digits: number): string {
  return (id < 0n ? BigInt.asUintN(digits * 4, id) : id).toString(16);
}
