import { GRAPH_EDGES } from "../../../core/src/index.js";
import { compareText } from "../order.js";
import type { SourcePairs } from "./pairs.js";
import type { ToolPair } from "./summary.js";

const CLOSEST = 20;

type Counted = { -readonly [Key in keyof ToolPair]: ToolPair[Key] };

/** How near each source's tool comes to each sink's. */
export class ToolPairs {
  readonly #bySource = new Map<string, Map<string, Counted>>();

  add({ source: { seq, kind: sourceKind, name: source }, sinks, along }: SourcePairs): void {
    const row = this.#row(sourceKind, source);
    const influenceOf = along(GRAPH_EDGES.influence);
    for (const sink of sinks) {
      const minSequence = sink.seq - seq;
      const minInfluence = influenceOf(sink);
      const maxGap = minSequence - minInfluence;
      count(row, { source, sourceKind, sink: sink.tool, pairs: 1, minInfluence, pairsAtMin: 1, minSequence, maxGap });
    }
  }

  merge(others: readonly ToolPair[]): void {
    for (const other of others) count(this.#row(other.sourceKind, other.source), other);
  }

  /** All of them, the closest first. */
  toJSON(): ToolPair[] {
    return [...this.#bySource.values()]
      .flatMap((row) => [...row.values()].map((pair) => ({ ...pair })))
      .sort(
        (a, b) =>
          a.minInfluence - b.minInfluence ||
          b.pairsAtMin - a.pairsAtMin ||
          compareText(a.source, b.source) ||
          compareText(a.sink, b.sink) ||
          compareText(a.sourceKind, b.sourceKind),
      );
  }

  closest(): ToolPair[] {
    return this.toJSON().slice(0, CLOSEST);
  }

  #row(kind: ToolPair["sourceKind"], source: string): Map<string, Counted> {
    const row = this.#bySource.get(`${kind}:${source}`) ?? new Map<string, Counted>();
    this.#bySource.set(`${kind}:${source}`, row);
    return row;
  }
}

function count(row: Map<string, Counted>, more: ToolPair): void {
  const known = row.get(more.sink);
  if (!known) {
    row.set(more.sink, { ...more });
    return;
  }
  if (more.minInfluence < known.minInfluence) known.pairsAtMin = more.pairsAtMin;
  else if (more.minInfluence === known.minInfluence) known.pairsAtMin += more.pairsAtMin;
  known.pairs += more.pairs;
  known.minInfluence = Math.min(known.minInfluence, more.minInfluence);
  known.minSequence = Math.min(known.minSequence, more.minSequence);
  known.maxGap = Math.max(known.maxGap, more.maxGap);
}
