/** The normal distribution's 97.5th percentile. */
export const Z = 1.959963984540054;

/** The Chebyshev fit of erfc from Numerical Recipes, highest power first. Its relative error is below 1.2e-7. */
const ERFC_FIT = [
  0.17087277, -0.82215223, 1.48851587, -1.13520398, 0.27886807, -0.18628806, 0.09678418, 0.37409196, 1.00002368,
];

/** The chance that a standard normal value lies further from zero than `z`, on either side. */
export function twoSidedP(z: number): number {
  const x = Math.abs(z) / Math.SQRT2;
  const t = 1 / (1 + x / 2);
  const polynomial = ERFC_FIT.reduce((sum, coefficient) => (sum + coefficient) * t, 0);
  const erf = 1 - t * Math.exp(-x * x + polynomial - 1.26551223);
  return Math.min(1, 1 - erf);
}
