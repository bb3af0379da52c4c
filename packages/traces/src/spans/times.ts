import { isObject, type Json } from "../../../core/src/index.js";

/** Nanoseconds from a number, its digits, or the two halves that protobuf.js writes. Undefined for anything else. */
export function readNanos(time: Json): bigint | undefined {
  if (typeof time === "string") return /^\d{1,20}$/.test(time) ? BigInt(time) : undefined;
  if (typeof time === "number") return Number.isFinite(time) && time >= 0 ? BigInt(Math.round(time)) : undefined;
  if (!isObject(time)) return undefined;
  const { low, high } = time;
  return typeof low === "number" && typeof high === "number"
    ? (BigInt(high >>> 0) << 32n) + BigInt(low >>> 0)
    : undefined;
}

const ISO_TIME =
  /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d)(?::(\d\d)(?:[.,](\d+))?)? ?(?:Z|([+-]\d\d)(?::?(\d\d))?)?(?: ?[A-Z]{3,4})?$/i;

/** Nanoseconds from ISO text, with all its decimals. A time with no zone is in UTC. */
export function readIsoNanos(text: string): bigint | undefined {
  const [, day, minute, second = "00", fraction = "", zoneHours = "+00", zoneMinutes = "00"] =
    ISO_TIME.exec(text) ?? [];
  const millis = Date.parse(`${day}T${minute}:${second}${zoneHours}:${zoneMinutes}`);
  // `Date` takes 30 February as a day in March.
  if (Number.isNaN(millis) || !new Date(`${day}T00:00Z`).toISOString().startsWith(`${day}`)) return undefined;
  return BigInt(millis) * 1_000_000n + BigInt(fraction.padEnd(9, "0").slice(0, 9));
}

/**
 * Nanoseconds from a time whose unit isn't stated: ISO text, `[seconds, nanos]`, or a count since 1970. From 1973 on,
 * a count's size tells seconds, milliseconds, microseconds and nanoseconds apart.
 */
export function readAnyTime(time: Json): bigint | undefined {
  if (Array.isArray(time)) {
    const [seconds, nanos] = time.map(readNanos);
    return seconds === undefined || nanos === undefined ? undefined : seconds * 1_000_000_000n + nanos;
  }
  if (typeof time === "object") return readNanos(time);
  return readCount(time, decimalsOf(time)) ?? readIsoNanos(String(time));
}

/** How many decimal places of a count since 1970 are whole nanoseconds. */
export function decimalsOf(count: Json): number {
  const size = typeof count === "object" ? Number.NaN : Number(count);
  return size < 1e11 ? 9 : size < 1e14 ? 6 : size < 1e17 ? 3 : 0;
}

/** Nanoseconds from a count of units of 10^`decimals` nanoseconds, without rounding through a double. */
export function readCount(count: Json, decimals: number): bigint | undefined {
  if (typeof count !== "string" && typeof count !== "number") return undefined;
  const text = /^[\d.]+e[+-]?\d+$/i.test(String(count)) ? Number(count).toFixed(9) : String(count);
  const [, whole, fraction = ""] = /^(\d{1,20})(?:\.(\d+))?$/.exec(text) ?? [];
  return whole === undefined ? undefined : BigInt(whole + fraction.padEnd(decimals, "0").slice(0, decimals));
}
