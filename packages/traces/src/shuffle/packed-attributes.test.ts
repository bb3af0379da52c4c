import fc from "fast-check";
import { expect, test } from "vitest";
import { packAttributes, unpackAttributes } from "./packed-attributes.js";

test("any attributes survive as one line of UTF-8", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "\t", "\n", "\r", "\x01", "\x02", "1", '"', "\\", "\ud800", "😀"),
    maxLength: 4,
  });
  const value = fc.oneof(
    text,
    text.map((each) => each.padEnd(60)),
    fc.integer(),
    fc.boolean(),
    fc.constant(null),
    fc.array(text),
  );
  const property = fc.property(fc.dictionary(fc.oneof(text, fc.constant("__proto__")), value), (attributes) => {
    const line = packAttributes(attributes);
    expect(line).not.toContain("\n");
    expect(Object.entries(unpackAttributes(Buffer.from(line).toString()))).toEqual(Object.entries(attributes));
  });
  fc.assert(property, { seed: 2, numRuns: 1000 });
});

test("a number that JSON can't write takes no other attribute's value", () => {
  const long = "x".repeat(100);
  expect(unpackAttributes(packAttributes({ score: Infinity, long }))).toEqual({ score: null, long });
});
