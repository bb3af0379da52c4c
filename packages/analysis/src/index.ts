export type { ConversationEvent, PathStep, ProvenanceGraph, Rule, Step, Verdict } from "../../core/src/index.js";
export { ConversationCollector } from "./conversations/conversation-collector.js";
export {
  type ConversationStream,
  type ReadOptions,
  type ReadProgress,
  readConversations,
} from "./conversations/read-conversations.js";
export type { StoredConversation } from "./conversations/stored-conversation.js";
export { type DraftOptions, draftPolicy } from "./draft/draft-policy.js";
export { InputError } from "./input/input-error.js";
export type { InputWarning } from "./input/input-warnings.js";
export { type LearnedPlans, type LearnOptions, learnPlans } from "./learn/learn-plans.js";
export type { Conformance } from "./replay/conformance.js";
export { type GraphOptions, graphOf } from "./replay/graph-of.js";
export type { ReplayLine } from "./replay/replay-line.js";
export { Replayer, type ReplayOptions, type ReplayTotals, replay } from "./replay/replayer.js";
export { renderReport } from "./report/report.js";
export type { Pair } from "./statistics/analysis-options.js";
export { type AnalyzeOptions, analyze } from "./statistics/analyze.js";
export type { AttackRules } from "./statistics/attack-rules.js";
export type { SourceChoice } from "./statistics/sources.js";
export type { Figures, GapFigures, Summary } from "./statistics/summary.js";
