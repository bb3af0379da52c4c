import fc from "fast-check";
import { expect, test } from "vitest";
import { digest } from "../../../core/src/index.js";
import { keyOfJson, sameJson } from "./same-json.js";

const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 2 },
    fc.constantFrom(null, 1, "1", "1,", '1"a', "", true, `${"x".repeat(600)}\ud800`, `${"x".repeat(600)}\ud801`),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(fc.constantFrom("a", "0", "toString"), fc.option(tie("value"), { nil: undefined }), { maxKeys: 2 }),
  ),
}));

test("comparing and keys agree with a hash of the sorted JSON on what is the same", () => {
  const values = fc
    .sample(value, { seed: 5, numRuns: 400 })
    .map((each) => ({ each, hash: digest(each, 24), key: keyOfJson(each) }));
  const wrong = values.flatMap((a) =>
    values.filter((b) => sameJson(a.each, b.each) !== (a.hash === b.hash) || (a.key === b.key) !== (a.hash === b.hash)),
  );
  expect(wrong).toEqual([]);
});

test("the order of keys makes no difference", () => {
  const [a, b] = [
    { x: 1, y: [{ p: 1, q: 2 }] },
    { y: [{ q: 2, p: 1 }], x: 1, z: undefined },
  ];
  expect(sameJson(a, b)).toBe(true);
  expect(keyOfJson(a)).toBe(keyOfJson(b));
});
