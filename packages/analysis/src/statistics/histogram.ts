/** How often each whole number was seen. An object lists such keys in rising order. */
export type Histogram = Record<number, number>;

export function count(histogram: Histogram, value: number): void {
  histogram[value] = (histogram[value] ?? 0) + 1;
}

/** Each value with its count, in rising order. */
export function entriesOf(histogram: Histogram): [value: number, count: number][] {
  return Object.entries(histogram).map(([value, times]) => [Number(value), times]);
}

/** How many values were seen, or how many of them were at most `limit`. */
export function totalOf(histogram: Histogram, limit = Number.POSITIVE_INFINITY): number {
  return entriesOf(histogram).reduce((total, [value, times]) => (value <= limit ? total + times : total), 0);
}

/** The mean of the middle two when the count is even. */
export function medianOf(histogram: Histogram): number | null {
  const total = totalOf(histogram);
  let lower: number | undefined;
  let seen = 0;
  for (const [value, times] of entriesOf(histogram)) {
    seen += times;
    if (seen * 2 >= total) lower ??= value;
    if (seen * 2 > total) return ((lower ?? value) + value) / 2;
  }
  return null;
}
