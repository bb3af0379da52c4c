import { expect, test } from "vitest";
import { wilsonInterval } from "./wilson.js";

// From statsmodels 0.15: proportion_confint(successes, trials, method="wilson").
test.each([
  [440, 454, [0.9489, 0.9815]],
  [413, 454, [0.8798, 0.9327]],
  [78, 231, [0.2798, 0.4009]],
  [1, 1, [0.2065, 1]],
  [0, 10, [0, 0.2775]],
  [81, 263, [0.2553, 0.3662]],
  [0, 0, null],
])("%i of %i", (successes, trials, interval) => {
  expect(wilsonInterval(successes, trials)).toEqual(interval);
});
