import {
  type CallEvent,
  type ConversationEvent,
  type DistanceKind,
  GRAPH_EDGES,
  hopsFrom,
} from "../../../core/src/index.js";

/** A source, a later sink, and the hops between them. */
export interface Pair extends Readonly<Record<DistanceKind, number>> {
  readonly source: ConversationEvent;
  readonly sink: CallEvent;
}

/** Every source with every later sink. Both lists are in transcript order. */
export function* pairsOf(
  events: readonly ConversationEvent[],
  sources: readonly ConversationEvent[],
  sinks: readonly CallEvent[],
): Iterable<Pair> {
  const lastSink = sinks.at(-1)?.seq ?? -1;
  const relevant = events.slice(0, lastSink + 1);
  for (const source of sources) {
    if (source.seq >= lastSink) return;
    const influence = hopsFrom(relevant, source.seq, GRAPH_EDGES.influence);
    const conservative = hopsFrom(relevant, source.seq, GRAPH_EDGES.conservative);
    for (const sink of sinks) {
      const sequence = sink.seq - source.seq;
      if (sequence <= 0) continue;
      yield {
        source,
        sink,
        sequence,
        influence: influence[sequence] ?? sequence,
        conservative: conservative[sequence] ?? sequence,
      };
    }
  }
}
