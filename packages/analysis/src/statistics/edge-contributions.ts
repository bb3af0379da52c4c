import { GRAPH_EDGES } from "../../../core/src/index.js";
import type { SourcePairs } from "./pairs.js";
import type { EdgeContribution, ShortcutKind } from "./summary.js";

export type EdgeCounts = Record<ShortcutKind, Record<Exclude<keyof EdgeContribution, "kind">, number>>;

export function newEdgeCounts(): EdgeCounts {
  const none = () => ({ decoupledAlone: 0, decoupledWithout: 0, shortened: 0, hopsSaved: 0 });
  return { batch: none(), result: none(), identifier: none(), state: none() };
}

/** Measures the pairs twice for each kind of shortcut: with only that kind, and with every kind but that one. */
export function countEdgeKinds(byKind: EdgeCounts, { pairs, along }: SourcePairs): void {
  const withGap = pairs.filter(({ sequence, influence }) => influence < sequence);
  if (withGap.length === 0) return;
  for (const kind of GRAPH_EDGES.influence) {
    const counts = byKind[kind];
    const alone = along([kind]);
    const without = along(GRAPH_EDGES.influence.filter((other) => other !== kind));
    for (const { sink, sequence, influence } of withGap) {
      const saved = without(sink) - influence;
      if (alone(sink) < sequence) counts.decoupledAlone++;
      if (without(sink) < sequence) counts.decoupledWithout++;
      if (saved > 0) counts.shortened++;
      counts.hopsSaved += saved;
    }
  }
}
