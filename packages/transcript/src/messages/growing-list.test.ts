import fc from "fast-check";
import { expect, test } from "vitest";
import { decodeJson } from "../../../core/src/index.js";
import { GrowingList } from "./growing-list.js";

test("a list reads the same whatever was read before it", () => {
  const piece = fc.constantFrom(
    "1",
    "12",
    ",",
    ",1",
    ',"a,b"',
    ',{"a":[1]}',
    ",[2,3]",
    "]",
    "[",
    " ",
    '"',
    ",90071992547409931",
  );
  const edits = fc.array(fc.tuple(fc.nat(2), piece), { maxLength: 30, size: "max" });
  const property = fc.property(edits, (all) => {
    const list = new GrowingList((item) => item);
    const pieces = ["0"];
    for (const [dropped, added] of all) {
      pieces.splice(pieces.length - dropped, dropped, added);
      const text = `[${pieces.join("")}]`;
      const whole = decodeJson(text);
      expect(list.read(text)).toEqual(Array.isArray(whole) && whole.length > 0 ? whole.flat() : undefined);
      if (whole === undefined) pieces.splice(0, pieces.length, "0");
    }
  });
  fc.assert(property, { seed: 1, numRuns: 300 });
});

test("only the items that are new are decoded", () => {
  const read = [];
  const list = new GrowingList((item) => read.push(item));
  for (const text of ["[1]", "[1,2,3]", "[1,2,3]", "[1,2,3,4]", "[1,5]"]) list.read(text);
  expect(read).toEqual([1, 2, 3, 4, 1, 5]);
});
