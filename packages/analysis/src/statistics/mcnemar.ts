/**
 * McNemar's exact two-sided test where every discordant pair points the same way, so the binomial tail is one term.
 * That always holds for the two gates: an influence distance is never longer than the sequence distance.
 */
export function mcNemarP(discordant: number): number {
  return Math.min(1, 2 ** (1 - discordant));
}
