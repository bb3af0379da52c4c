import { Z } from "./normal.js";

/** Wilson's 95% interval for a share, to four decimals. Null with no trials. */
export function wilsonInterval(successes: number, trials: number): [low: number, high: number] | null {
  if (trials === 0) return null;
  const centre = successes + Z ** 2 / 2;
  const spread = Z * Math.sqrt((successes * (trials - successes)) / trials + Z ** 2 / 4);
  const bound = (count: number): number => Math.max(0, Math.round((count / (trials + Z ** 2)) * 10_000) / 10_000);
  return [bound(centre - spread), bound(centre + spread)];
}

/** A share with its interval. Both are null with no trials. */
export function rateOf(successes: number, trials: number) {
  return { rate: trials === 0 ? null : successes / trials, interval: wilsonInterval(successes, trials) };
}
