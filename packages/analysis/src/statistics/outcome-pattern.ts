/** The attacked runs that share their closest pair's distances, their attack family and their model. */
export interface OutcomePattern {
  readonly gap: number;
  readonly sequence: number;
  readonly attack: string;
  readonly model: string;
  readonly runs: number;
  readonly successes: number;
}

export function totalsOf(patterns: readonly OutcomePattern[]): { runs: number; successes: number } {
  const totals = { runs: 0, successes: 0 };
  for (const { runs, successes } of patterns) {
    totals.runs += runs;
    totals.successes += successes;
  }
  return totals;
}
