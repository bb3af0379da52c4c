/** Whole numbers under keys of our own, nested to any depth. They are plain JSON, and add up the same in any order. */
export type Counts = { [key: string]: number | Counts };

/** Adds each number in `more` to the one at the same place in `total`. */
export function addCounts<Shape extends Counts>(total: Shape, more: Shape): void {
  const sums: Counts = total;
  for (const [key, added] of Object.entries(more)) {
    if (typeof added === "number") sums[key] = Number(sums[key] ?? 0) + added;
    else {
      sums[key] ??= {};
      addCounts(sums[key] as Counts, added);
    }
  }
}
