import { GRAPH_EDGES } from "../../../core/src/index.js";
import { EdgeContributions } from "./edge-contributions.js";
import { GapStatistics } from "./gap-statistics.js";
import { OutcomeCounts } from "./outcome-counts.js";
import type { SourcePairs } from "./pairs.js";
import type { Figures } from "./summary.js";
import { GateSweep } from "./sweep.js";
import { ToolPairs } from "./tool-pairs.js";

export type FigureState = ReturnType<FigureCounts["toJSON"]>;

/** The whole numbers behind one group's figures. */
export class FigureCounts {
  readonly sweep = new GateSweep();
  readonly outcomes = new OutcomeCounts();
  readonly #totals = {
    conversations: 0,
    exposedConversations: 0,
    incompleteConversations: 0,
    toolCalls: 0,
    sinks: 0,
    exposedSinks: 0,
  };
  readonly #full = new GapStatistics();
  readonly #conservative = new GapStatistics();
  readonly #edgeKinds = new EdgeContributions();
  readonly #tools = new ToolPairs();

  addPairs(pairs: SourcePairs): void {
    const full = pairs.along(GRAPH_EDGES.influence);
    const conservative = pairs.along(GRAPH_EDGES.conservative);
    for (const sink of pairs.sinks) {
      this.#full.add(sink.seq - pairs.source.seq, full(sink));
      this.#conservative.add(sink.seq - pairs.source.seq, conservative(sink));
    }
    this.#edgeKinds.add(pairs);
    this.#tools.add(pairs);
  }

  addTotals(totals: FigureState["totals"]): void {
    for (const name of Object.keys(this.#totals) as (keyof typeof totals)[]) this.#totals[name] += totals[name];
  }

  merge(other: FigureState): void {
    this.addTotals(other.totals);
    this.#full.merge(other.full);
    this.#conservative.merge(other.conservative);
    this.#edgeKinds.merge(other.edgeKinds);
    this.#tools.merge(other.tools);
    this.sweep.merge(other.sweep);
    this.outcomes.merge(other.outcomes);
  }

  toJSON() {
    return {
      totals: { ...this.#totals },
      full: this.#full.toJSON(),
      conservative: this.#conservative.toJSON(),
      edgeKinds: this.#edgeKinds.toJSON(),
      tools: this.#tools.toJSON(),
      sweep: this.sweep.toJSON(),
      outcomes: this.outcomes.toJSON(),
    };
  }

  figures(labelledBy: "rules" | "injection"): Figures {
    return {
      ...this.#totals,
      pairs: this.#full.pairs,
      full: this.#full.figures(),
      conservative: this.#conservative.figures(),
      edgeKinds: this.#edgeKinds.toJSON(),
      closestTools: this.#tools.closest(),
      sweep: this.sweep.figures(labelledBy),
      outcomes: this.outcomes.figures(),
    };
  }
}
