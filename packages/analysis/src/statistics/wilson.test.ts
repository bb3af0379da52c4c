import { expect, test } from "vitest";
import { wilsonInterval } from "./wilson.js";

test.each([
  [1, 1, [0.2065, 1]],
  [0, 10, [0, 0.2775]],
  [81, 263, [0.2553, 0.3662]],
  [0, 0, null],
])("%i of %i", (successes, trials, interval) => {
  expect(wilsonInterval(successes, trials)).toEqual(interval);
});
