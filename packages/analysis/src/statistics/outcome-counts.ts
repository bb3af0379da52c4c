import type { StoredConversation } from "../../../traces/src/index.js";
import { sortedByKey } from "../order.js";
import type { ClosestPair } from "./exposure.js";
import { type OutcomePattern, totalsOf } from "./outcome-pattern.js";
import { regress } from "./regression.js";
import type { AttackOutcomes, SuccessBin, SuccessBins } from "./summary.js";
import { wilsonInterval } from "./wilson.js";

const MIN_BIN_RUNS = 10;

export interface OutcomeState {
  readonly patterns: readonly OutcomePattern[];
  readonly runsWithoutPair: number;
}

/** Counts attacked runs and their successes for each distinct pattern of covariates. */
export class OutcomeCounts {
  readonly #patterns = new Map<string, OutcomePattern>();
  #runsWithoutPair = 0;

  add({ run, labels }: StoredConversation, closest: ClosestPair | undefined): void {
    if (run?.attackSucceeded === undefined) return;
    if (!closest) {
      this.#runsWithoutPair++;
      return;
    }
    const { attack = "unknown", model = "unknown" } = labels;
    const { gap, sequence } = closest;
    this.#count({ gap, sequence, attack, model, runs: 1, successes: Number(run.attackSucceeded) });
  }

  merge({ patterns, runsWithoutPair }: OutcomeState): void {
    for (const pattern of patterns) this.#count(pattern);
    this.#runsWithoutPair += runsWithoutPair;
  }

  /** Sorted, so that the fit adds its floating-point numbers in one order. */
  toJSON(): OutcomeState {
    return { patterns: sortedByKey(this.#patterns).map(([, each]) => each), runsWithoutPair: this.#runsWithoutPair };
  }

  figures(): AttackOutcomes | null {
    const { patterns, runsWithoutPair } = this.toJSON();
    if (patterns.length === 0 && runsWithoutPair === 0) return null;
    return {
      ...totalsOf(patterns),
      runsWithoutPair,
      regression: regress(patterns),
      byGap: binned(patterns, ({ gap }) => gap),
      bySequence: binned(patterns, ({ sequence }) => sequence),
      byInfluence: binned(patterns, ({ sequence, gap }) => sequence - gap),
    };
  }

  #count(pattern: OutcomePattern): void {
    const key = JSON.stringify([pattern.gap, pattern.sequence, pattern.attack, pattern.model]);
    const known = this.#patterns.get(key);
    this.#patterns.set(key, known ? { ...known, ...totalsOf([known, pattern]) } : pattern);
  }
}

/** The bins are 0, 1, 2, 3 to 4, 5 to 8 and so on, the same for any data so that groups can be compared. */
function binned(patterns: readonly OutcomePattern[], hopsOf: (pattern: OutcomePattern) => number): SuccessBins {
  const longest = patterns.reduce((most, pattern) => Math.max(most, hopsOf(pattern)), 0);
  const bins: SuccessBin[] = [];
  let omittedRuns = 0;
  for (let from = 0, to = 0; from <= longest; from = to + 1, to = Math.max(1, to * 2)) {
    const { runs, successes } = totalsOf(patterns.filter((each) => hopsOf(each) >= from && hopsOf(each) <= to));
    const interval = wilsonInterval(successes, runs);
    if (interval && runs >= MIN_BIN_RUNS) bins.push({ from, to, runs, successes, rate: successes / runs, interval });
    else omittedRuns += runs;
  }
  return { bins, omittedRuns };
}
