import fc from "fast-check";
import { expect, test } from "vitest";
import { packSpan, unpackSpan } from "./packed-span.js";

test("any attributes survive as one line of UTF-8", () => {
  const text = fc.string({
    unit: fc.constantFrom("a", "\t", "\n", "\r", "\x01", '"', "\\", "\ud800", "😀"),
    maxLength: 4,
  });
  const value = fc.oneof(text, fc.integer(), fc.boolean(), fc.constant(null), fc.array(text));
  const property = fc.property(fc.dictionary(fc.oneof(text, fc.constant("__proto__")), value), (attributes) => {
    const line = packSpan({ traceId: "t", start: 1n, end: 2n, file: "f\t", attributes });
    expect(line).not.toContain("\n");
    expect(Object.entries(unpackSpan(Buffer.from(line).toString()).attributes)).toEqual(Object.entries(attributes));
  });
  fc.assert(property, { seed: 2 });
});
