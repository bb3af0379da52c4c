import fc from "fast-check";
import { expect, test } from "vitest";
import { TextSet } from "./text-set.js";

test("a text is new exactly once, however it starts", () => {
  const text = fc.tuple(fc.constantFrom("", "x".repeat(47), "x".repeat(100)), fc.constantFrom("", "a", "b", "ab"));
  const property = fc.property(fc.array(text.map((parts) => parts.join(""))), (texts) => {
    const set = new TextSet();
    expect(texts.map((each) => set.add(each))).toEqual(texts.map((each, at) => texts.indexOf(each) === at));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
