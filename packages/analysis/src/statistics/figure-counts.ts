import { GRAPH_EDGES } from "../../../core/src/index.js";
import { newEdgeCounts } from "./edge-contributions.js";
import { gapFigures, newGapCounts } from "./gap-statistics.js";
import { totalOf } from "./histogram.js";
import { type OutcomeCounts, outcomeFigures } from "./outcome-counts.js";
import type { Figures, Sweep } from "./summary.js";
import { newSweepCounts, sweepFigures } from "./sweep.js";
import type { ToolPairs } from "./tool-pairs.js";

const CLOSEST_TOOLS = 20;

/** The whole numbers behind one group's figures. `addCounts` merges two of them. */
export type FigureCounts = ReturnType<typeof newFigureCounts>;

export function newFigureCounts() {
  const outcomes: OutcomeCounts = { patterns: {}, runsWithoutPair: 0 };
  return {
    totals: {
      conversations: 0,
      exposedConversations: 0,
      incompleteConversations: 0,
      toolCalls: 0,
      sinks: 0,
      exposedSinks: 0,
    },
    full: newGapCounts(),
    conservative: newGapCounts(),
    edgeKinds: newEdgeCounts(),
    sweep: newSweepCounts(),
    outcomes,
  };
}

export function figuresOf(counts: FigureCounts, tools: ToolPairs, labelledBy: Sweep["labelledBy"]): Figures {
  return {
    ...counts.totals,
    pairs: totalOf(counts.full.gap),
    full: gapFigures(counts.full),
    conservative: gapFigures(counts.conservative),
    edgeKinds: GRAPH_EDGES.influence.map((kind) => ({ kind, ...counts.edgeKinds[kind] })),
    closestTools: tools.toJSON().slice(0, CLOSEST_TOOLS),
    sweep: sweepFigures(counts.sweep, labelledBy),
    outcomes: outcomeFigures(counts.outcomes),
  };
}
