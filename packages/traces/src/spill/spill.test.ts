import fc from "fast-check";
import { expect, test } from "vitest";
import { sortedLines } from "./sorted-file.js";
import { closeSpilled, runsOf, Spill } from "./spill.js";

function through(lines: readonly string[], limit: number): string[] {
  const spill = new Spill<string>(limit);
  for (const [at, line] of lines.entries()) spill.add(at % 3 ? "a" : "b", line);
  const files = spill.handOver();
  const sorted = [...sortedLines(runsOf(files))];
  closeSpilled(files);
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

test("each key's lines are in one partition, whichever spill and stream wrote them", () => {
  const lines = Array.from({ length: 600 }, (_, at) => `key ${at % 101}\t${at}\tvalue`);
  const spills = [0, 500, 1e6].map((limit) => new Spill<string>(limit, () => 4));
  for (const [at, line] of lines.entries()) spills[at % 3]?.add(at % 2 ? "a" : "b", line);
  const files = spills.flatMap((spill) => spill.handOver());
  const partitions = [0, 1, 2, 3].map((partition) => [...sortedLines(runsOf(files, partition))]);
  closeSpilled(files);
  expect(partitions.flat().sort()).toEqual(lines.toSorted());
  const keyCounts = partitions.map((some) => new Set(some.map((line) => line.split("\t")[0])).size);
  expect(keyCounts.reduce((sum, count) => sum + count)).toBe(101);
  expect(Math.min(...keyCounts)).toBeGreaterThan(10);
});
