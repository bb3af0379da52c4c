// What other packages may import. Users get only what public.ts lists.

export { fingerprint } from "./approval.js";
export { BlockedError, MESSAGE_FOR_MODEL } from "./blocked-error.js";
export { Conversation } from "./conversation.js";
export { gateOf } from "./gate.js";
export { LiveCall } from "./live-call.js";
export { LiveConversation } from "./live-conversation.js";
export { loadPlans, loadPolicy, readDocument } from "./load-policy.js";
export { DecisionMetrics, toolLabel } from "./metrics/decision-metrics.js";
export type { ConversationOptions } from "./options.js";
export * from "./public.js";
export { Request } from "./request.js";
export { currentRequest, currentScope, hasEnded, type Scope, scopeOf } from "./scope.js";
export { attachmentInput, attachmentsAmong, recordAttachments } from "./session/attachments.js";
export { checkTools, type OfferedTool } from "./session/check-tools.js";
export { GatedCall, type RunningCall, type ToolResult } from "./session/gated-call.js";
export {
  type AttachmentMessage,
  type HistoryMessage,
  type ResultMessage,
  type ToolCall,
  UNSEEN,
} from "./session/messages.js";
export { openCall } from "./session/open-call.js";
export { isOnlyRefusal } from "./session/refusal.js";
export { markIn, marksSource, metadataOf, type ResultMark } from "./session/result-mark.js";
export { requestOf, Session, settingsOf, type Target } from "./session/session.js";
export { checkConversationOptions, checkOptions, type Settings } from "./settings.js";
export { type KeyedInput, standingInputs } from "./standing-inputs.js";
export { warnOnce } from "./warn-once.js";
