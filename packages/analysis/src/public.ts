// Nested types stay unnamed, as `Summary["sweep"]`. api/analysis.api.md shows them all, and they are frozen too.

export type { StoredConversation } from "../../traces/src/index.js";
export { ConversationCollector, InputError, type ReadOptions, readConversations } from "../../traces/src/index.js";
export { checkPolicy } from "./check/check-policy.js";
export type { PolicyCheck } from "./check/policy-check.js";
export { draftPolicy } from "./draft/draft-policy.js";
export { learnPlans } from "./learn/learn-plans.js";
export { learnPolicy } from "./learn-policy/learn-policy.js";
export { graphOf } from "./replay/graph-of.js";
export type { ReplayLine } from "./replay/replay-line.js";
export { Replayer, replay } from "./replay/replayer.js";
export { renderReport } from "./report/report.js";
export { type AnalyzeOptions, analyze } from "./statistics/analyze.js";
export type { Summary } from "./statistics/summary.js";
