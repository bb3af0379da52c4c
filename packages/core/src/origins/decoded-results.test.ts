import { expect, test } from "vitest";
import { FieldIndex } from "./field-index.js";
import { keepResult } from "./kept-result.js";

test("results that YAML's aliases blow up are weighed at their decoded size, and few stay decoded", () => {
  const lists = [1, 2, 3, 4].map((n) => `l${n}: &l${n} [${Array(10).fill(`*l${n - 1}`)}]`);
  const index = new FieldIndex(undefined);
  for (let time = 0; time < 6; time++) {
    const text = [`id: order-${time}`, "l0: &l0 [[], [], [], [], [], [], [], []]", ...lists].join("\n");
    index.add({ time, ...keepResult("fetch", text, false) });
    expect(index.earliest({ text: `order-${time}` }, "field:fetch#id")).toBe(time);
    expect(index.weight).toBeGreaterThan(3_000_000);
    expect(index.weight).toBeLessThan(20_000_000);
  }
});
