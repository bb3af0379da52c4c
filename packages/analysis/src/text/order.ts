/** By code unit, so that the order is the same in every locale. */
export function compareText(a: string, b: string): number {
  return a < b ? -1 : Number(a > b);
}

export function sortedByKey<Value>(entries: Iterable<[string, Value]>): [key: string, value: Value][] {
  return [...entries].sort(([a], [b]) => compareText(a, b));
}
