import { GRAPH_EDGES } from "../../../core/src/index.js";
import type { SourcePairs } from "./pairs.js";
import type { EdgeContribution } from "./summary.js";

const COUNTS = ["decoupledAlone", "decoupledWithout", "shortened", "hopsSaved"] as const;

/** Measures each kind of shortcut twice: as the only kind, and as the only one left out. */
export class EdgeContributions {
  readonly #kinds = GRAPH_EDGES.influence.map((kind) => ({
    kind,
    decoupledAlone: 0,
    decoupledWithout: 0,
    shortened: 0,
    hopsSaved: 0,
  }));

  add({ source, sinks, along }: SourcePairs): void {
    const full = along(GRAPH_EDGES.influence);
    const decoupled = sinks.filter((sink) => full(sink) < sink.seq - source.seq);
    if (decoupled.length === 0) return;
    for (const counts of this.#kinds) {
      const alone = along([counts.kind]);
      const without = along(GRAPH_EDGES.influence.filter((kind) => kind !== counts.kind));
      for (const sink of decoupled) {
        const sequence = sink.seq - source.seq;
        const saved = without(sink) - full(sink);
        if (alone(sink) < sequence) counts.decoupledAlone++;
        if (without(sink) < sequence) counts.decoupledWithout++;
        if (saved > 0) counts.shortened++;
        counts.hopsSaved += saved;
      }
    }
  }

  merge(others: readonly EdgeContribution[]): void {
    for (const counts of this.#kinds) {
      const other = others.find(({ kind }) => kind === counts.kind);
      for (const name of COUNTS) counts[name] += other?.[name] ?? 0;
    }
  }

  toJSON(): EdgeContribution[] {
    return this.#kinds.map((counts) => ({ ...counts }));
  }
}
