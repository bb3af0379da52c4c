import { type CallEvent, GRAPH_EDGES } from "../../../core/src/index.js";
import type { SourcePairs } from "./pairs.js";

export interface ClosestPair {
  /** The `seq` of each end. */
  readonly source: number;
  readonly sink: number;
  readonly sequence: number;
  readonly influence: number;
  readonly gap: number;
}

/** What one conversation's pairs come to: each sink's nearest source, and the closest pair of all. */
export class Exposure {
  /** For the sinks that a source precedes. The two distances may be to different sources. */
  readonly nearest = new Map<CallEvent, { sequence: number; influence: number }>();
  /** The least influence distance, then the largest gap, then the earliest. */
  closest: ClosestPair | undefined;

  add({ source, sinks, along }: SourcePairs): void {
    const influenceOf = along(GRAPH_EDGES.influence);
    for (const sink of sinks) {
      const sequence = sink.seq - source.seq;
      const influence = influenceOf(sink);
      const nearest = this.nearest.get(sink);
      if (nearest) {
        nearest.sequence = Math.min(nearest.sequence, sequence);
        nearest.influence = Math.min(nearest.influence, influence);
      } else this.nearest.set(sink, { sequence, influence });
      const { closest } = this;
      if (!closest || (influence - closest.influence || closest.sequence - sequence) < 0) {
        this.closest = { source: source.seq, sink: sink.seq, sequence, influence, gap: sequence - influence };
      }
    }
  }
}
