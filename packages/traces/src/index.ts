export { ConversationCollector } from "./conversations/conversation-collector.js";
export type { GroupOptions } from "./conversations/group-options.js";
export {
  type ConversationStream,
  mapConversations,
  type ReadOptions,
  type ReadProgress,
  readConversations,
} from "./conversations/read-conversations.js";
export { SpanGrouper } from "./conversations/span-grouper.js";
export type { StoredConversation } from "./conversations/stored-conversation.js";
export { Remarks } from "./foreign-spans/remarks.js";
export { FormatError } from "./formats/format.js";
export { otlpJson } from "./formats/otlp-json.js";
export { readOtlpLogs } from "./formats/otlp-logs.js";
export {
  decodeOtlpLogsProtobuf,
  decodeOtlpProtobuf,
  otlpLogsRequestType,
  otlpRequestType,
} from "./formats/otlp-protobuf.js";
export { bytesOf } from "./input/bytes.js";
export { InputError, systemCause, writeCause } from "./input/input-error.js";
export { InputWarnings } from "./input/input-warnings.js";
export { type InputFile, listFiles } from "./input/list-files.js";
export { readFile } from "./input/read-file.js";
export type { ConversationWork, SharedWork } from "./local-shuffle/conversation-work.js";
export { offerShuffleTasks } from "./local-shuffle/shuffle-tasks.js";
export { isLogRecord } from "./logs/log-record.js";
export { isOwnSpan, ownConversationId, ownConversations, withLabels } from "./own-spans/own-spans.js";
export { isVerdictSpan } from "./own-spans/verdict-span.js";
export { isUrl } from "./remote/read-remote.js";
export { emit, recordsOf, type Sink, type Stream } from "./shuffle/records.js";
export { Scatter } from "./shuffle/scatter.js";
export { STAGES } from "./shuffle/stages.js";
export { heldBytesOf } from "./spans/held-bytes.js";
export { countIn, isFlagged, type Span, textIn } from "./spans/span.js";
export { readIsoNanos } from "./spans/times.js";
export { withoutDeepParts } from "./spill/deep-data.js";
export { sortedLines } from "./spill/sorted-file.js";
export { closeSpilled, runsOf, Spill } from "./spill/spill.js";
export { TemporaryFile } from "./spill/temporary-file.js";
export { scriptBeside } from "./threads/script-beside.js";
export { offerTasks, type Tasks, Thread, ThreadFailure } from "./threads/thread.js";
