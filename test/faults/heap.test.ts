import { expect, test } from "vitest";
import { SHAPES } from "../../bench/memory/workloads.js";
import { runCapped } from "./capped.js";

// `npm run bench:memory` runs the full size.
test.each(["end", "evict"])("the heap stays flat over waves of conversations that %s", async (how) => {
  expect(await runCapped("heap-process.ts", [how], 200)).toBeLessThan(3);
});

test("an idle conversation holds no more than the gate counts for it, whatever its shape", async () => {
  const ratios = (await runCapped("heap-process.ts", ["weights"], 400)) as Record<string, number>;
  expect(Object.keys(ratios)).toEqual(Object.keys(SHAPES));
  expect(Object.entries(ratios).filter(([, ratio]) => ratio > 1.15)).toEqual([]);
});
