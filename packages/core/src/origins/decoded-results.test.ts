import { expect, test, vi } from "vitest";
import { FieldIndex } from "./field-index.js";
import { keepResult } from "./kept-result.js";

const ALIASES = [1, 2, 3, 4].map((n) => `l${n}: &l${n} [${Array(10).fill(`*l${n - 1}`)}]`);

/** A few lines of YAML that stand for 100,000 values. */
function blownUp(time: number) {
  const text = [`id: order-${time}`, "l0: &l0 [[], [], [], [], [], [], [], []]", ...ALIASES].join("\n");
  return { time, ...keepResult("fetch", text, false) };
}

test("results that YAML's aliases blow up are weighed at their decoded size, and few stay decoded", () => {
  const index = new FieldIndex(undefined);
  for (let time = 0; time < 6; time++) {
    index.add(blownUp(time));
    expect(index.earliest({ text: `order-${time}` }, "field:fetch#id")).toBe(time);
    expect(index.weight).toBeGreaterThan(3_000_000);
    expect(index.weight).toBeLessThan(20_000_000);
  }
});

test("such results aren't decoded again for each value that is looked up", () => {
  // The policy is asked for the format whenever a result is decoded.
  const tool = vi.fn(() => ({}));
  const index = new FieldIndex({ tool } as never, [0, 1, 2].map(blownUp));
  for (let n = 1; n <= 20; n++)
    expect(index.earliest({ text: `order${"!".repeat(n)}` }, "field:fetch#id")).toBeUndefined();
  expect(tool.mock.calls.length).toBeGreaterThanOrEqual(3);
  expect(tool.mock.calls.length).toBeLessThanOrEqual(6);
});
