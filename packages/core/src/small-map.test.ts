import fc from "fast-check";
import { expect, it } from "vitest";
import { SmallMap } from "./small-map.js";

it("holds what a Map would, in the same order", () => {
  const key = fc.nat(3);
  const steps = fc.array(fc.tuple(fc.constantFrom("set", "delete"), key, fc.nat()), { maxLength: 20 });
  const property = fc.property(fc.array(fc.tuple(key, fc.nat()), { maxLength: 3 }), steps, (entries, changes) => {
    const [small, plain] = [new SmallMap(entries), new Map(entries)];
    const viewOf = (map) => [[...map], map.size, [0, 1, 2, 3].map((each) => map.get(each))];
    for (const [method, ...args] of changes) {
      small[method](...args);
      plain[method](...args);
      expect(viewOf(small)).toEqual(viewOf(plain));
    }
  });
  fc.assert(property, { seed: 1, numRuns: 200 });
});
