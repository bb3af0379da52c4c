/** How likely a new good conversation may be to break a rule, for the rule to be learned. */
export interface Risks {
  /** For a rule that only narrows what the plan allows beyond the policy. At worst, that is like having no plan. */
  readonly narrowing: number;
  /** For a rule that can stop a call which the policy allows. */
  readonly adding: number;
}

export const RISKS: Risks = { narrowing: 1 / 3, adding: 1 / 20 };

/**
 * The chance that the next conversation shows something new, by Laplace's rule of succession. As in Good-Turing
 * estimation, whatever only one conversation showed counts as a surprise.
 */
export function chanceOfNovelty(conversations: number, seenOnce = 0): number {
  return (seenOnce + 1) / (conversations + 2);
}
