import fc from "fast-check";
import { expect, it } from "vitest";
import { DISCOUNTS } from "../origins/sighting.js";
import { encodeFinding } from "./findings.js";

const text = fc.oneof(fc.string(), fc.string({ unit: "binary" }), fc.constantFrom("to", "to\n", "\ud800", "tool:a.b"));
const maybe = (arbitrary) => fc.option(arbitrary, { nil: undefined });
const value = fc.record({
  origins: fc.array(text),
  allowed: fc.boolean(),
  source: maybe(fc.nat()),
  discount: maybe(fc.constantFrom(...DISCOUNTS)),
});
const finding = fc.record({
  path: text,
  present: fc.boolean(),
  values: fc.array(value),
  only: fc.array(text),
  allowDigest: text,
  sought: maybe(fc.array(text)),
  besides: maybe(text),
});

it("writes a finding as JSON.stringify would, without its defaults", () => {
  const property = fc.property(finding, (each) => {
    const plain = {
      path: each.path,
      values: each.present
        ? each.values.map((found) => ({ ...found, allowed: found.allowed || undefined }))
        : undefined,
      only: each.only.length > 0 ? each.only : undefined,
      allow: each.allowDigest || undefined,
      sought: each.sought,
      besides: each.besides,
    };
    expect(encodeFinding(each)).toBe(JSON.stringify(plain));
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});
