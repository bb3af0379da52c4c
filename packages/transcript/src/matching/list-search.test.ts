import fc from "fast-check";
import { expect, test } from "vitest";
import { ListSearch } from "./list-search.js";

const DIRECTIONS = ["forwards", "backwards"] as const;

test.each(DIRECTIONS)("a search %s finds what a plain one does, as the list grows and is used up", (direction) => {
  const move = fc.record({ added: fc.nat(3), start: fc.nat(), divisor: fc.integer({ min: 1, max: 3 }) });
  const property = fc.property(fc.array(move, { maxLength: 60, size: "max" }), (moves) => {
    const [list, used] = [[0], new Set()];
    const search = new ListSearch((item) => used.has(item), direction);
    for (const { added, start, divisor } of moves) {
      for (let n = 0; n < added; n++) list.push(list.length);
      const from = start % list.length;
      const fits = (item) => item % divisor === 0;
      const ahead = direction === "forwards" ? list.slice(from) : list.slice(0, from + 1).reverse();
      const found = search.find(list, from, fits);
      expect(found).toBe(ahead.find((item) => !used.has(item) && fits(item)));
      used.add(found);
    }
  });
  fc.assert(property, { seed: 1, numRuns: 100 });
});

test.each(DIRECTIONS)("taking every item %s looks at each only a few times", (direction) => {
  const list = Array.from({ length: 5000 }, () => ({ isUsed: false }));
  let looks = 0;
  const search = new ListSearch(({ isUsed }) => ++looks > 0 && isUsed, direction);
  for (const _ of list) search.find(list, direction === "forwards" ? 0 : list.length - 1).isUsed = true;
  expect(looks).toBeLessThan(5 * list.length);
});
