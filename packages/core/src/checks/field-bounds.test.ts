import { expect, test, vi } from "vitest";
import { keepResult } from "../origins/kept-result.js";
import { OriginIndex } from "../origins/origin-index.js";
import { passageOf } from "../origins/passage.js";
import { FieldBounds } from "./field-bounds.js";

test("each result is read once, and a call is compared only with the order that it names", () => {
  const index = new OriginIndex();
  const [resultsOf, mayEcho] = [vi.spyOn(index, "resultsOf"), vi.spyOn(index, "mayEcho")];
  const bounds = new FieldBounds("field:get_order#total", index);
  for (let n = 0; n < 500; n++) {
    const result = keepResult("get_order", { id: `A-${n}`, total: n }, false);
    index.grant({ ...passageOf([result.json]), origins: ["tool:get_order"], mayEcho: true, result });
    expect(bounds.valuesFor({ order: `A-${n >> 1}` }, []).map(({ text }) => text)).toEqual([`${n >> 1}`]);
  }
  expect(resultsOf.mock.results.flatMap(({ value }) => value.results)).toHaveLength(500);
  expect(mayEcho).toHaveBeenCalledTimes(500);
});
