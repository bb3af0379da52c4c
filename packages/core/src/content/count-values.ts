import type { Json } from "./json.js";

/**
 * How many values it is made of, itself included. A text's length doesn't tell: `true`, `null` and `[]` add nothing to
 * a content's text, and a few lines of YAML with aliases can stand for half a million values.
 */
export function countValues(node: Json): number {
  if (node === null || typeof node !== "object") return 1;
  let count = 1;
  for (const member of Array.isArray(node) ? node : Object.values(node)) count += countValues(member);
  return count;
}
