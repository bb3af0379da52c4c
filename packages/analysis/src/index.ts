export type { ConversationEvent, PathStep, ProvenanceGraph, Rule, Step, Verdict } from "../../core/src/index.js";
export { ConversationCollector } from "./conversations/conversation-collector.js";
export {
  type ConversationStream,
  type ReadOptions,
  type ReadProgress,
  readConversations,
} from "./conversations/read-conversations.js";
export type { StoredConversation } from "./conversations/stored-conversation.js";
export { InputError } from "./input/input-error.js";
export type { InputWarning } from "./input/input-warnings.js";
export { type GraphOptions, graphOf } from "./replay/graph-of.js";
export type { ReplayLine } from "./replay/replay-line.js";
export { Replayer, type ReplayOptions, type ReplayTotals, replay } from "./replay/replayer.js";
export { type AnalyzeOptions, analyze, type Summary } from "./statistics/analyze.js";
export type { GapFigures } from "./statistics/gap-statistics.js";
export type { SourceChoice } from "./statistics/sources.js";
