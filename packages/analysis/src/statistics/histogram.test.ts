import fc from "fast-check";
import { expect, test } from "vitest";
import { addCounts } from "./counts.js";
import { count, entriesOf, type Histogram, medianOf } from "./histogram.js";

test("merged histograms give the median and maximum of the sorted list", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(12))), (parts) => {
      const merged: Histogram = {};
      for (const values of parts) {
        const part: Histogram = {};
        for (const value of values) count(part, value);
        addCounts(merged, part);
      }
      const sorted = parts.flat().sort((a, b) => a - b);
      const middle = ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
      expect([medianOf(merged), entriesOf(merged).at(-1)?.[0] ?? null]).toEqual(
        sorted.length > 0 ? [middle, sorted.at(-1)] : [null, null],
      );
    }),
    { seed: 1 },
  );
});
