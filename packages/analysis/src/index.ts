// What other packages may import. Users get only what public.ts lists.

export { plainText } from "../../core/src/index.js";
export type * from "./check/policy-check.js";
export { labelOf } from "./conversations/labels.js";
export { runDrills } from "./drills/drills.js";
export type { Leaks, OpenLeak, OpenRoute, Protection } from "./drills/protection.js";
export { type ExplainedCall, explainCalls } from "./explain/explain-calls.js";
export { explainedGraph } from "./explain/explained-graph.js";
export { findConversation } from "./explain/find-conversation.js";
export { isSuspect } from "./findings/evidence.js";

export { stoppedCallsOf } from "./findings/stopped-calls.js";
export { withEachEntry, withEachGuard, withOrigins } from "./guard-input.js";
export type { LearnSettings } from "./learn/guard-evidence.js";
export { PlanLearner } from "./learn/plan-learner.js";
export { RISKS } from "./learn/risk.js";
export { learnInto } from "./learn-policy/learn-policy.js";
export { withExtendsRenamed } from "./learn-policy/policy-file.js";
export * from "./public.js";
export type { AnswerLine } from "./replay/answer-line.js";
export type { Conformance } from "./replay/conformance.js";
export { plansInForce } from "./replay/plans-in-force.js";
export { rebuild } from "./replay/rebuild.js";
export { callsNotRun, replayLine } from "./replay/replay-line.js";
export type { ReplayerOptions, ReplayTotals } from "./replay/replayer.js";

export { checkTraceUrl } from "./report/trace-links.js";
export { type AnalysisOptions, type Pair, SOURCE_CHOICES, type SourceChoice } from "./statistics/analysis-options.js";
export { attackCallsByRule, parseAttackRules } from "./statistics/attack-rules.js";
export { listJobFiles, mergeRemarks, readJobFile, summarize } from "./statistics/cluster-tasks.js";
export type * from "./statistics/summary.js";
export { shellWord } from "./text/shell-word.js";
