import type { Json } from "../../../core/src/index.js";

/** Nanoseconds from a number, its digits, or the two halves that protobuf.js writes. Undefined for anything else. */
export function readNanos(time: Json): bigint | undefined {
  if (typeof time === "string") return /^\d{1,20}$/.test(time) ? BigInt(time) : undefined;
  if (typeof time === "number") return Number.isFinite(time) && time >= 0 ? BigInt(Math.round(time)) : undefined;
  if (time === null || typeof time !== "object" || Array.isArray(time)) return undefined;
  const { low, high } = time;
  return typeof low === "number" && typeof high === "number"
    ? (BigInt(high >>> 0) << 32n) + BigInt(low >>> 0)
    : undefined;
}
