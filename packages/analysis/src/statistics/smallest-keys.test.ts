import fc from "fast-check";
import { expect, test } from "vitest";
import { SmallestKeys } from "./smallest-keys.js";

test("the keys that sort first have their whole counts, whenever the others were dropped", () => {
  fc.assert(
    fc.property(fc.array(fc.constantFrom(..."abcdefghijkl"), { maxLength: 80, size: "max" }), (keys) => {
      const counts = new SmallestKeys(3, () => ({ count: 0 }));
      for (const key of keys) counts.at(key).count++;
      const first = [...new Set(keys)].sort().slice(0, 3);
      expect(counts.entries()).toEqual(
        first.map((key) => [key, { count: keys.filter((each) => each === key).length }]),
      );
      expect(counts.isFull).toBe(first.length === 3);
    }),
    { seed: 1 },
  );
});
