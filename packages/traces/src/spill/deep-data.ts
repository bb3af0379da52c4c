import { DEPTH_COMPARED } from "../../../transcript/src/index.js";

/** Nothing looks at what lies deeper. A few times this depth overflows the stack as it is written or read back. */
const MAX_DEPTH = 2 * DEPTH_COMPARED;

/** The value itself, or if it is too deep to store, a copy that has null for its deepest parts. */
export function withoutDeepParts(value: unknown): unknown {
  return isDeeperThan(value, MAX_DEPTH, new Set()) ? clipped(value, MAX_DEPTH) : value;
}

function isDeeperThan(value: unknown, depth: number, seen: Set<object>): boolean {
  if (typeof value !== "object" || value === null || seen.has(value)) return false;
  seen.add(value);
  return depth === 0 || Object.values(value).some((member) => isDeeperThan(member, depth - 1, seen));
}

function clipped(value: unknown, depth: number): unknown {
  if (typeof value !== "object" || value === null) return value;
  if (depth === 0) return null;
  if (Array.isArray(value)) return value.map((item) => clipped(item, depth - 1));
  return Object.fromEntries(Object.entries(value).map(([key, field]) => [key, clipped(field, depth - 1)]));
}
