import type { Json } from "../../../core/src/index.js";

export const TRACE_ID_DIGITS = 32;
export const SPAN_ID_DIGITS = 16;

/**
 * An id as lower-case hex, from hex, `0x` hex, base64 or an integer. Undefined for anything else, and for the id of
 * all zeros, which stands for none.
 */
export function readId(id: Json | undefined, digits: number): string | undefined {
  const hex = hexOf(id, digits);
  return hex === undefined || hex.length > digits || !/[^0]/.test(hex) ? undefined : hex.padStart(digits, "0");
}

function hexOf(id: Json | undefined, digits: number): string | undefined {
  if (typeof id === "number") return Number.isSafeInteger(id) ? fromInteger(BigInt(id), digits) : undefined;
  if (typeof id !== "string") return undefined;
  if (id.length <= digits && /^[\da-f]+$/i.test(id)) return id.toLowerCase();
  if (/^0x[\da-f]+$/i.test(id)) return id.slice(2).toLowerCase();
  // An integer too long for a double arrives as its digits.
  if (/^-?\d{1,39}$/.test(id)) return fromInteger(BigInt(id), digits);
  if (!/^[\w+/-]+={0,2}$/.test(id)) return undefined;
  const hex = Buffer.from(id, "base64").toString("hex");
  return hex.length === digits ? hex : undefined;
}

/** Languages with no unsigned integers write half of all ids as negative. */
function fromInteger(id: bigint, digits: number): string {
  return (id < 0n ? BigInt.asUintN(digits * 4, id) : id).toString(16);
}
