import { expect, test } from "vitest";
import { mcNemarP } from "./mcnemar.js";

// From statsmodels 0.15: mcnemar([[3, discordant], [0, 4]], exact=True).
test.each([
  [0, 1],
  [1, 1],
  [2, 0.5],
  [5, 0.0625],
  [12, 0.00048828125],
  [238, 4.527839539413356e-72],
])("%i discordant pairs against 0", (discordant, p) => {
  expect(mcNemarP(discordant) / p).toBeCloseTo(1, 12);
});
