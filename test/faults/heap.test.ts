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

test("what a sub-agent read counts for the conversation that keeps it", async () => {
  // Its events go with it, which leaves too little of that shape to measure.
  const { events: _, ...ratios } = (await runCapped("heap-process.ts", ["delegated"], 400)) as Record<string, number>;
  expect(ratios).toHaveProperty("text");
  expect(Object.entries(ratios).filter(([, ratio]) => ratio > 1.15)).toEqual([]);
});

test("a job that starts the next one isn't kept by it", async () => {
  expect(await runCapped("heap-process.ts", ["chain"], 200)).toBeLessThan(10);
});
