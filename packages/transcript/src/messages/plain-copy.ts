import { createHash } from "node:crypto";
import type { Json } from "../../../core/src/index.js";

/**
 * The data that a client would send for a live value, as by `JSON.stringify`, but with the same strings and so at
 * little cost. Bytes become their hash. A cycle throws a RangeError.
 */
export function plainCopy(value: unknown): Json {
  if (typeof value === "string" || typeof value === "number" || typeof value === "boolean") return value;
  if (typeof value === "bigint") return String(value);
  if (typeof value !== "object" || value === null) return null;
  if (Array.isArray(value)) return Array.from(value, plainCopy);
  if (value instanceof ArrayBuffer) return plainCopy(new Uint8Array(value));
  if (ArrayBuffer.isView(value)) {
    const bytes = new Uint8Array(value.buffer, value.byteOffset, value.byteLength);
    return { bytes: createHash("sha256").update(bytes).digest("base64") };
  }
  if ("toJSON" in value && typeof value.toJSON === "function") return plainCopy(value.toJSON());
  const fields = Object.entries(value).filter(([, field]) => field !== undefined && typeof field !== "function");
  return Object.fromEntries(fields.map(([key, field]) => [key, plainCopy(field)]));
}
