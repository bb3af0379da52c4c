import { keptIn } from "../../../core/src/index.js";
import { compareText } from "../text/order.js";
import type { SourcePairs } from "./pairs.js";
import type { ToolPair } from "./summary.js";

type MutablePair = { -readonly [Key in keyof ToolPair]: ToolPair[Key] };

/** How near each source's tool comes to each sink's. */
export class ToolPairs {
  readonly #bySource = new Map<string, Map<string, MutablePair>>();

  add({ source: { kind: sourceKind, name: source }, pairs }: SourcePairs): void {
    const row = this.#row(sourceKind, source);
    for (const { sink, sequence: minSequence, influence: minInfluence } of pairs) {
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

  #row(kind: ToolPair["sourceKind"], source: string): Map<string, MutablePair> {
    return keptIn(this.#bySource, `${kind}:${source}`, () => new Map<string, MutablePair>());
  }
}

function count(row: Map<string, MutablePair>, more: ToolPair): void {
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
