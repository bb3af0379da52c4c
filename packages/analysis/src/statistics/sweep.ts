import type { CallLabel } from "./call-labels.js";
import { count, type Histogram, totalOf } from "./histogram.js";
import { mcNemarP } from "./mcnemar.js";
import type { BlockedCalls, GateComparison, LabelledComparison, Sweep } from "./summary.js";
import { rateOf } from "./wilson.js";

const MAX_K = 10;

/** Sinks by the distance of their nearest source. All those further than `MAX_K` are counted together. */
type SinkCounts = Record<"sequence" | "influence", Histogram>;
export type SweepCounts = Record<"all" | CallLabel, SinkCounts>;

export function newSweepCounts(): SweepCounts {
  const none = (): SinkCounts => ({ sequence: {}, influence: {} });
  return { all: none(), attack: none(), benign: none() };
}

/** `nearest` is undefined for a sink that no source precedes. */
export function countSink(counts: SinkCounts, nearest: Record<keyof SinkCounts, number> | undefined): void {
  for (const gate of ["sequence", "influence"] as const)
    count(counts[gate], Math.min(nearest?.[gate] ?? Number.POSITIVE_INFINITY, MAX_K + 1));
}

export function sweepFigures({ all, attack, benign }: SweepCounts, labelledBy: Sweep["labelledBy"]): Sweep {
  const labelled = totalOf(attack.sequence) + totalOf(benign.sequence) > 0;
  const rows = Array.from({ length: MAX_K }, (_, index) => index + 1).map((k) => ({
    k,
    all: compare(all, k),
    attack: labelled ? withTest(compare(attack, k)) : null,
    benign: labelled ? withTest(compare(benign, k)) : null,
  }));
  return { labelledBy: labelled ? labelledBy : null, rows };
}

function compare({ sequence, influence }: SinkCounts, k: number): GateComparison {
  const calls = totalOf(sequence);
  const ofCalls = (blocked: number): BlockedCalls => ({ blocked, ...rateOf(blocked, calls) });
  return { calls, sequence: ofCalls(totalOf(sequence, k)), influence: ofCalls(totalOf(influence, k)) };
}

function withTest(comparison: GateComparison): LabelledComparison {
  const discordant = comparison.influence.blocked - comparison.sequence.blocked;
  return { ...comparison, discordant, p: mcNemarP(discordant) };
}
