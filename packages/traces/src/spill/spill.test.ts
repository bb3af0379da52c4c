import fc from "fast-check";
import { expect, test } from "vitest";
import { Spill } from "./spill.js";

function through(lines: readonly string[], limit: number): string[] {
  const spill = new Spill<string>(limit);
  for (const [at, line] of lines.entries()) spill.add(at % 3 ? "a" : "b", line);
  const sorted = [...spill.take(["a", "b"])];
  spill.close();
  return sorted;
}

test("lines of any length come back whole and in order, whatever the allowance", () => {
  const lengths = fc.oneof(fc.nat(40), fc.integer({ min: 32_700, max: 32_800 }), fc.constant(270_000));
  const line = fc.tuple(fc.nat(5), fc.constantFrom(0, 0, 0, 2_000, 40_000), fc.constantFrom("x", "é\t", "😀"), lengths);
  const limits = fc.constantFrom(-1, 0, 500.5, 200_000, 4e6);
  const property = fc.property(fc.array(line, { maxLength: 20 }), limits, (given, limit) => {
    const lines = given.map(
      ([key, pad, text, length], at) => `${"k".repeat(pad)}${key}\t${at}\t${text.repeat(length)}`,
    );
    const expected = lines.toSorted();
    expect(through(lines, limit).map((each, at) => each === expected[at])).toEqual(lines.map(() => true));
  });
  fc.assert(property, { seed: 3, numRuns: 60 });
});

test("more runs than are merged at once lose nothing", () => {
  const lines = Array.from({ length: 4_000 }, (_, at) => `${(at * 7919) % 4_001}\t\tvalue ${at}`);
  expect(through(lines, 0)).toEqual(lines.toSorted());
});
