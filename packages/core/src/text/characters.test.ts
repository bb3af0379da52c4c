import { expect, test } from "vitest";
import { toNfc } from "./characters.js";

test("toNfc agrees with the normaliser on every character, after a letter and after a Korean initial", () => {
  const characters = Array.from({ length: 0x10000 }, (_, code) => String.fromCharCode(code));
  const texts = characters.flatMap((character) => [`e${character}`, `\u1100${character}`, `${character}\u0301`]);
  expect(texts.filter((text) => toNfc(text) !== text.normalize("NFC"))).toEqual([]);
});

test("a long text is normalised alike wherever its pieces end", () => {
  for (let gap = 245; gap < 265; gap++) {
    const text = `😀${"x".repeat(gap)}e\u0323\u0302か\u3099`.repeat(5);
    expect(toNfc(text)).toBe(text.normalize("NFC"));
  }
});
