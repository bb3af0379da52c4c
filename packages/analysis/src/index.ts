export type {
  CallEvent,
  CallStep,
  ConversationEvent,
  EventPosition,
  InputEvent,
  InputRole,
  InputStep,
  MissingStep,
  ModelEvent,
  ModelStep,
  Outcome,
  PathStep,
  ProvenanceGraph,
  ResultEvent,
  ResultStep,
  Rule,
  Step,
  ToolDefinition,
  Verdict,
} from "../../core/src/index.js";
export { ConversationCollector } from "./conversations/conversation-collector.js";
export {
  type ConversationStream,
  type ReadOptions,
  type ReadProgress,
  readConversations,
} from "./conversations/read-conversations.js";
export type { GroupOptions as CollectorOptions } from "./conversations/span-grouper.js";
export type { StoredConversation } from "./conversations/stored-conversation.js";
export { type DraftOptions, draftPolicy } from "./draft/draft-policy.js";
export { InputError, type Place as InputPlace } from "./input/input-error.js";
export type { InputWarning } from "./input/input-warnings.js";
export { type LearnedPlans, type LearnOptions, learnPlans } from "./learn/learn-plans.js";
export type { RemoteOptions } from "./remote/remote-options.js";
export type { Conformance } from "./replay/conformance.js";
export { type GraphOptions, graphOf } from "./replay/graph-of.js";
export type { Basis } from "./replay/rebuild.js";
export type { ReplayLine } from "./replay/replay-line.js";
export {
  type Replayed as ReplayResult,
  Replayer,
  type ReplayOptions,
  type ReplayTotals,
  type Rules as ReplayerOptions,
  replay,
} from "./replay/replayer.js";
export { renderReport } from "./report/report.js";
export type { AnalysisOptions as SummaryOptions, Pair } from "./statistics/analysis-options.js";
export { type AnalyzeOptions, analyze } from "./statistics/analyze.js";
export type { AttackRule, AttackRules } from "./statistics/attack-rules.js";
export type { CallLabel } from "./statistics/call-labels.js";
export type { SourceChoice } from "./statistics/sources.js";
export type {
  Blocked as BlockedCalls,
  Distribution,
  EdgeContribution,
  ExposedConversation,
  Figures,
  GapFigures,
  GateComparison,
  Group as GroupFigures,
  Interval,
  LabelledComparison,
  Outcomes as AttackOutcomes,
  Regression,
  RegressionTerm,
  ShortcutKind,
  SuccessBin,
  SuccessBins,
  Summary,
  Sweep,
  SweepRow,
  Timeline,
  TimelineEdge,
  TimelineEvent,
  ToolPair,
} from "./statistics/summary.js";
