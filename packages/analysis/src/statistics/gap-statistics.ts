import { Histogram } from "./histogram.js";
import { wilsonInterval } from "./wilson.js";

/** The pairs of a source and a later sink, in one graph. With no pairs, every figure but `decoupled` is null. */
export interface GapFigures {
  /** How many pairs have a gap. */
  readonly decoupled: number;
  /** Their share of all pairs. */
  readonly rate: number | null;
  /** Wilson's 95% interval for the rate. */
  readonly interval: readonly [low: number, high: number] | null;
  readonly medianSequence: number | null;
  /** Along this graph's edges. */
  readonly medianInfluence: number | null;
  readonly medianGap: number | null;
  readonly maxGap: number | null;
}

/** Accumulates the distances of pairs in one graph. */
export class GapStatistics {
  readonly sequence = new Histogram();
  readonly influence = new Histogram();
  readonly gap = new Histogram();

  add(sequence: number, influence: number): void {
    this.sequence.add(sequence);
    this.influence.add(influence);
    this.gap.add(sequence - influence);
  }

  merge(other: GapStatistics): void {
    this.sequence.merge(other.sequence);
    this.influence.merge(other.influence);
    this.gap.merge(other.gap);
  }

  figures(): GapFigures {
    const pairs = this.gap.total;
    const decoupled = pairs - this.gap.count(0);
    return {
      decoupled,
      rate: pairs === 0 ? null : decoupled / pairs,
      interval: wilsonInterval(decoupled, pairs),
      medianSequence: this.sequence.median(),
      medianInfluence: this.influence.median(),
      medianGap: this.gap.median(),
      maxGap: this.gap.max(),
    };
  }
}
