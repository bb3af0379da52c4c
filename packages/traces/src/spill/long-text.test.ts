import { expect, test } from "vitest";
import { LongText } from "./long-text.js";
import { SPILL_BYTES } from "./spill.js";

test("text that went to a file comes back whole, as often as it is asked for", () => {
  const pieces = ["a", "é😀", "b", "c", "\n"].map((each) => each.repeat(SPILL_BYTES / 2 / each.length + 1));
  const text = new LongText();
  for (const piece of pieces) text.add(piece);
  expect([text.read(), text.read()].map((read) => read === pieces.join(""))).toEqual([true, true]);
});
