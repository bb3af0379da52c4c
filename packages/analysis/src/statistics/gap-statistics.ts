import { count, entriesOf, type Histogram, medianOf, totalOf } from "./histogram.js";
import type { GapFigures } from "./summary.js";
import { rateOf } from "./wilson.js";

/** The distances of the pairs in one graph. `joint` has the influence distances for each sequence distance. */
export type GapCounts = Record<"sequence" | "influence" | "gap", Histogram> & { joint: Record<number, Histogram> };

export function newGapCounts(): GapCounts {
  return { sequence: {}, influence: {}, gap: {}, joint: {} };
}

export function countGap(counts: GapCounts, sequence: number, influence: number): void {
  count(counts.sequence, sequence);
  count(counts.influence, influence);
  count(counts.gap, sequence - influence);
  const row = counts.joint[cellOf(sequence)] ?? {};
  counts.joint[cellOf(sequence)] = row;
  count(row, cellOf(influence));
}

export function gapFigures({ sequence, influence, gap, joint }: GapCounts): GapFigures {
  const pairs = totalOf(gap);
  const decoupled = pairs - (gap[0] ?? 0);
  return {
    decoupled,
    ...rateOf(decoupled, pairs),
    medianSequence: medianOf(sequence),
    medianInfluence: medianOf(influence),
    medianGap: medianOf(gap),
    maxGap: entriesOf(gap).at(-1)?.[0] ?? null,
    distributions: {
      gap: entriesOf(gap),
      sequence: entriesOf(sequence),
      influence: entriesOf(influence),
      joint: Object.entries(joint).flatMap(([at, row]) => entriesOf(row).map((cell) => [Number(at), ...cell] as const)),
    },
  };
}

/** Rounds a long distance down to its five leading bits. Otherwise one long conversation would fill millions of cells. */
function cellOf(distance: number): number {
  if (distance < 128) return distance;
  const dropped = 27 - Math.clz32(distance);
  return (distance >> dropped) << dropped;
}
