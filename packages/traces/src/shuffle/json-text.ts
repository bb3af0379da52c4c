import { DEPTH_COMPARED } from "../../../transcript/src/index.js";

/** `JSON.stringify` for data of any depth. Of data too deep for the stack, what nothing would look at becomes null. */
export function jsonText(value: unknown): string {
  try {
    return JSON.stringify(value);
  } catch {
    return JSON.stringify(clipped(value, 2 * DEPTH_COMPARED));
  }
}

function clipped(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item) => clipped(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, clipped(field, depth - 1)]));
}
