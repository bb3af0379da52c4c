import { expect, it } from "vitest";
import { numberBetween } from "./flag-values.js";

it("takes a number within its bounds, 0 too", () => {
  expect(["0", "0.5", " 60 "].map(numberBetween(0, 60))).toEqual([0, 0.5, 60]);
});

it.each(["", " ", "61", "-1", "soon"])("refuses %j", (text) => {
  expect(() => numberBetween(0, 60)(text)).toThrow("Give a number from 0 to 60.");
});
