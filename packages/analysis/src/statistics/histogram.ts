import type { Distribution } from "./summary.js";

/** An exact count of each whole number seen. Its size is that of the distinct values, however many are added. */
export class Histogram {
  readonly #counts = new Map<number, number>();
  #total = 0;

  get total(): number {
    return this.#total;
  }

  add(value: number, count = 1): void {
    this.#counts.set(value, this.count(value) + count);
    this.#total += count;
  }

  merge(entries: Distribution): void {
    for (const [value, count] of entries) this.add(value, count);
  }

  count(value: number): number {
    return this.#counts.get(value) ?? 0;
  }

  countUpTo(limit: number): number {
    let total = 0;
    for (const [value, count] of this.#counts) if (value <= limit) total += count;
    return total;
  }

  /** Each value with its count, in rising order. */
  entries(): [value: number, count: number][] {
    return [...this.#counts].sort(([a], [b]) => a - b);
  }

  max(): number | null {
    return this.entries().at(-1)?.[0] ?? null;
  }

  /** The mean of the middle two when the count is even. */
  median(): number | null {
    let lower: number | undefined;
    let seen = 0;
    for (const [value, count] of this.entries()) {
      seen += count;
      if (seen * 2 >= this.#total) lower ??= value;
      if (seen * 2 > this.#total) return ((lower ?? value) + value) / 2;
    }
    return null;
  }
}
