export { Builder, buildFromMessages } from "./builder/builder.js";
export { CUT_OFF, type Extent } from "./builder/step-writer.js";
export { CallIndex } from "./matching/call-index.js";
export { signatureOf } from "./matching/same-call.js";
export { DEPTH_COMPARED, sameJson } from "./matching/same-json.js";
export { sameTool } from "./matching/same-tool.js";
export { builtInToolIn } from "./messages/built-in-tools.js";
export { definitionsInRequest, readDefinitions } from "./messages/definitions.js";
export { splitMessage } from "./messages/file-parts.js";
export { hasResource, hasUnknownBlock, readMcpAnswer, readMcpResult } from "./messages/mcp-result.js";
export type * from "./messages/message.js";
export { splitProgramText } from "./messages/program-text.js";
export { readMessages } from "./messages/read-messages.js";
export { GATE_REFUSALS, MESSAGE_FOR_MODEL, MESSAGE_OF_DENIAL, MESSAGE_TO_ASK_USER } from "./messages/refusals.js";
export {
  type Activity,
  callerLinkIn,
  type ForeignSpan,
  recordOf,
  type SpanRecord,
  spanKey,
} from "./span-tree/activity.js";
export { callLinksOf, continues, OPENING_CALL } from "./span-tree/call-links.js";
export { Histories, type History } from "./span-tree/histories.js";
export { familyOf, joinPart, joinTraces, type Maker } from "./span-tree/join-traces.js";
export { isCallAlone, type Part, partsOf } from "./span-tree/part.js";
export { adopt, descendants, type SpanNode } from "./span-tree/trace-tree.js";
export { attributeLabels, firstLabels, type Labels } from "./spans/attribute-labels.js";
export { conversationIdOf, findConversationId } from "./spans/conversation-id.js";
export { CUT_ENDINGS } from "./spans/cut-values.js";
export type {
  SpanAttributes,
  SpanView,
  ToolDefinition,
} from "./spans/observation.js";
export { observeSpan } from "./spans/observe-span.js";
