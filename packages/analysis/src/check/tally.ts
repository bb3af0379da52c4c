import { compareText } from "../text/order.js";

/** The distinct items, the most common first. */
export function mostCommon(items: Iterable<string>): string[] {
  const counts = new Map<string, number>();
  for (const item of items) counts.set(item, (counts.get(item) ?? 0) + 1);
  return byCount(counts);
}

/** The same for items that are already counted, without those that occur less often than `atLeast`. */
export function byCount(counts: ReadonlyMap<string, number>, atLeast = 1): string[] {
  return [...counts]
    .filter(([, count]) => count >= atLeast)
    .sort(([a, first], [b, second]) => second - first || compareText(a, b))
    .map(([item]) => item);
}
