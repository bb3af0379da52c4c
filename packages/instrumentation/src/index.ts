// What other packages may import. Users get only what public.ts lists.

export { fingerprint } from "./call/approval.js";
export { BlockedError, MESSAGE_FOR_MODEL } from "./call/blocked-error.js";
export { LiveCall } from "./call/call.js";
export { GatedCall, type RunningCall, type ToolResult } from "./call/gated-call.js";
export { openCall } from "./call/open-call.js";
export { isOnlyRefusal } from "./call/refusal.js";
export { markIn, marksSource, metadataOf, type ResultMark } from "./call/result-mark.js";
export { checkTools, type OfferedTool } from "./check-tools.js";
export { Conversation } from "./conversation/conversation.js";
export { warnOnce } from "./diagnostics/warn-once.js";
export { gateOf } from "./gate.js";
export { attachmentInput, attachmentsAmong, recordAttachments } from "./history/attachments.js";
export {
  type AttachmentMessage,
  type HistoryMessage,
  type ResultMessage,
  type ToolCall,
  UNSEEN,
} from "./history/messages.js";
export { DecisionMetrics, toolLabel } from "./metrics/decision-metrics.js";
export * from "./public.js";
export { Request } from "./request/request.js";
export { currentRequest, currentScope, hasEnded, type Scope, scopeOf } from "./request/scope.js";
export { type KeyedInput, standingInputs } from "./request/standing-inputs.js";
export { requestOf, Session, settingsOf, type Target } from "./session.js";
export { loadPlans, loadPolicy, readDocument } from "./settings/load-policy.js";
export type { ConversationOptions } from "./settings/options.js";
export { checkConversationOptions, checkOptions, type Settings } from "./settings/settings.js";
export { LiveConversation } from "./state/conversation-state.js";
