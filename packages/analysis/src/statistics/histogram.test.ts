import fc from "fast-check";
import { expect, test } from "vitest";
import { Histogram } from "./histogram.js";

test("merged histograms give the median and maximum of the sorted list", () => {
  fc.assert(
    fc.property(fc.array(fc.array(fc.nat(12))), (parts) => {
      const merged = new Histogram();
      for (const values of parts) {
        const part = new Histogram();
        for (const value of values) part.add(value);
        merged.merge(part.entries());
      }
      const sorted = parts.flat().sort((a, b) => a - b);
      const middle = ((sorted[(sorted.length - 1) >> 1] ?? 0) + (sorted[sorted.length >> 1] ?? 0)) / 2;
      expect([merged.median(), merged.max()]).toEqual(sorted.length > 0 ? [middle, sorted.at(-1)] : [null, null]);
    }),
    { seed: 1 },
  );
});
