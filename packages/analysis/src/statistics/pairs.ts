import {
  type CallEvent,
  type ConversationEvent,
  type DistanceKind,
  GRAPH_EDGES,
  hopsFrom,
  keptIn,
  LIMITS,
  limitText,
  nameOf,
} from "../../../core/src/index.js";
import type { Pair } from "./analysis-options.js";
import type { ShortcutKind } from "./summary.js";

/** The hops from a source, given by its `seq`, to a later sink. */
export interface MeasuredPair extends Readonly<Record<DistanceKind, number>> {
  readonly source: number;
  readonly sink: CallEvent;
}

/** One source, and its pair with each later sink. */
export interface SourcePairs {
  readonly source: Pair["source"];
  readonly pairs: readonly MeasuredPair[];
  /** The distance to a sink along the `sequence` edges and the given kinds. */
  along(kinds: readonly ShortcutKind[]): (sink: CallEvent) => number;
}

/** Why the pairs are too many to measure, if they are. Their number grows with the square of a conversation's length. */
export function pairsProblem(sources: readonly ConversationEvent[], sinks: readonly CallEvent[]): string | undefined {
  const lastSink = sinks.at(-1)?.seq ?? -1;
  let pairs = 0;
  let searched = 0;
  let passed = 0;
  for (const { seq } of sources) {
    while ((sinks[passed]?.seq ?? Number.POSITIVE_INFINITY) <= seq) passed++;
    pairs += sinks.length - passed;
    searched += Math.max(0, lastSink - seq);
  }
  if (pairs > LIMITS.pairsPerConversation) return `it has more than ${limitText("pairsPerConversation")} pairs`;
  if (searched <= LIMITS.searchedPerConversation) return undefined;
  return `its pairs need a search of more than ${limitText("searchedPerConversation")} events`;
}

/** Every source that precedes a sink. Both lists are in transcript order. */
export function* pairsOf(
  events: readonly ConversationEvent[],
  sources: readonly ConversationEvent[],
  sinks: readonly CallEvent[],
): Iterable<SourcePairs> {
  const lastSink = sinks.at(-1)?.seq ?? -1;
  const relevant = events.slice(0, lastSink + 1);
  const possible = possibleShortcuts(relevant);
  for (const source of sources) {
    if (source.seq >= lastSink) return;
    // Callers ask for ten sets of edge kinds. Without the kinds that this conversation lacks, most sets are the same.
    const searched = new Map<string, Int32Array>();
    const along: SourcePairs["along"] = (kinds) => {
      const used = possible.filter((kind) => kinds.includes(kind));
      if (used.length === 0) return (sink) => sink.seq - source.seq;
      const hops = keptIn(searched, used.join(), () => hopsFrom(relevant, source.seq, used));
      return (sink) => hops[sink.seq - source.seq] ?? sink.seq - source.seq;
    };
    const [influence, conservative] = [along(GRAPH_EDGES.influence), along(GRAPH_EDGES.conservative)];
    const { seq } = source;
    const pairs = sinks
      .filter((sink) => sink.seq > seq)
      .map((sink) => ({
        source: seq,
        sink,
        sequence: sink.seq - seq,
        influence: influence(sink),
        conservative: conservative(sink),
      }));
    yield { source: { seq, kind: source.kind === "input" ? "input" : "result", name: nameOf(source) }, pairs, along };
  }
}

function possibleShortcuts(events: readonly ConversationEvent[]): ShortcutKind[] {
  const kinds = new Set<ShortcutKind>();
  for (const event of events) {
    if (event.kind === "call" && event.seq - event.model > 1) kinds.add("batch");
    if (event.kind === "call" && event.identifiers.length > 0) kinds.add("identifier");
    if (event.kind === "result" && event.seq - event.call > 1) kinds.add("result");
    if (event.kind === "result" && event.reads.length > 0) kinds.add("state");
  }
  return [...kinds];
}
