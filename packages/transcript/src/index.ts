export { callLinksOf, continues, OPENING_CALL } from "./builder/call-links.js";
export { type Activity, activityOf, type ForeignRecord, type ForeignSpan } from "./builder/foreign-record.js";
export { Histories, type History } from "./builder/histories.js";
export { familyOf, joinTraces } from "./builder/join-traces.js";
export type { Part } from "./builder/part.js";
export { CallIndex, mayBeSameCall, signatureOf } from "./builder/same-call.js";
export { DEPTH_COMPARED } from "./builder/same-json.js";
export { sameTool } from "./builder/same-tool.js";
export { CUT_OFF, StepWriter } from "./builder/step-writer.js";
export { tidy } from "./builder/tidy-tree.js";
export { adopt, byTime, descendants, type SpanNode, type Tree, treesOf } from "./builder/trace-tree.js";
export { splitMessage } from "./messages/file-parts.js";
export { hasResource, hasUnknownBlock, readMcpAnswer, readMcpResult } from "./messages/mcp-result.js";
export type { Message, ToolCall } from "./messages/message.js";
export { isMarkedAsReturned, splitProgramText } from "./messages/program-text.js";
export { readMessages } from "./messages/read-messages.js";
export { MESSAGE_FOR_MODEL } from "./messages/refusals.js";
export { conversationIdOf, findConversationId } from "./spans/conversation-id.js";
export type {
  ModelObservation,
  Observation,
  RetrievalObservation,
  SpanAttributes,
  SpanView,
  ToolDefinition,
  ToolObservation,
} from "./spans/observation.js";
export { observeSpan } from "./spans/observe-span.js";
