import { hash } from "node:crypto";
import { isObject } from "./content/json.js";

/** A hash of JSON-like data that doesn't depend on the order of object keys. */
export function digest(value: unknown, hexDigits: number): string {
  return hash("sha256", JSON.stringify(value, sortKeys) ?? "").slice(0, hexDigits);
}

function sortKeys(_key: string, value: unknown): unknown {
  if (!isObject(value)) return value;
  return Object.fromEntries(Object.entries(value).sort(([a], [b]) => (a < b ? -1 : 1)));
}
