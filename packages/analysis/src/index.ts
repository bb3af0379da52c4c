// What other packages may import. Users get only what public.ts lists.

export { mergeRemarks, planJob, readShare, summarize } from "./cluster-tasks.js";
export { escapeActive } from "./escape-active.js";
export { labelOf } from "./labels.js";
export type { Settings } from "./learn/guard-evidence.js";
export { PlanLearner } from "./learn/plan-learner.js";
export { RISKS } from "./learn/risk.js";
export * from "./public.js";
export type { Conformance } from "./replay/conformance.js";
export { plansInForce } from "./replay/plans-in-force.js";
export { rebuild } from "./replay/rebuild.js";
export type { ReplayLine } from "./replay/replay-line.js";
export { type ReplayerOptions, type ReplayTotals, replay } from "./replay/replayer.js";
export type { AnalysisOptions, Pair } from "./statistics/analysis-options.js";
export { attackCallsByRule, parseAttackRules } from "./statistics/attack-rules.js";
export { SOURCE_CHOICES, type SourceChoice } from "./statistics/sources.js";
export type {
  AttackOutcomes,
  GapFigures,
  GateComparison,
  Interval,
  LabelledComparison,
  Regression,
  SuccessBins,
  Summary,
  Sweep,
} from "./statistics/summary.js";
