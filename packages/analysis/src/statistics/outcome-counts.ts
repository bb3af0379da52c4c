import type { StoredConversation } from "../../../traces/src/index.js";
import { sortedByKey } from "../text/order.js";
import { addCounts } from "./counts.js";
import { type OutcomePattern, totalsOf } from "./outcome-pattern.js";
import type { MeasuredPair } from "./pairs.js";
import { regress } from "./regression.js";
import type { AttackOutcomes, SuccessBin, SuccessBins } from "./summary.js";
import { wilsonInterval } from "./wilson.js";

const MIN_BIN_RUNS = 10;

/** Attacked runs and their successes. A key of `patterns` is the JSON of a `PatternKey`. */
export type OutcomeCounts = { patterns: Record<string, { runs: number; successes: number }>; runsWithoutPair: number };
type PatternKey = [gap: number, sequence: number, attack: string, model: string];

export function countOutcome(counts: OutcomeCounts, { run, labels }: StoredConversation, closest?: MeasuredPair): void {
  if (run?.attackSucceeded === undefined) return;
  const { attack = "unknown", model = "unknown" } = labels;
  if (closest) {
    const key: PatternKey = [closest.sequence - closest.influence, closest.sequence, attack, model];
    addCounts(counts.patterns, { [JSON.stringify(key)]: { runs: 1, successes: Number(run.attackSucceeded) } });
  } else counts.runsWithoutPair++;
}

export function outcomeFigures({ patterns: byKey, runsWithoutPair }: OutcomeCounts): AttackOutcomes | null {
  // Sorted, so that the fit always adds its floating-point numbers in the same order.
  const patterns = sortedByKey(Object.entries(byKey)).map(([key, counted]): OutcomePattern => {
    const [gap, sequence, attack, model] = JSON.parse(key) as PatternKey;
    return { gap, sequence, attack, model, ...counted };
  });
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
