import type { Json } from "../../../core/src/index.js";
import { type Message, readDefinitions, readMessages, type ToolDefinition } from "../../../transcript/src/index.js";
import { isObject, type JsonObject, objectOf, textOrUndefined } from "./format.js";

/** Records that are never sent to the model, or that repeat what another record holds. */
const BOOKKEEPING = new Set([
  "progress",
  "summary",
  "queue-operation",
  "api-request-blob",
  "result",
  "stream_event",
  "tool_progress",
  "rate_limit_event",
]);

/** Attachments that bring nothing in from outside. */
const HARMLESS = new Set([
  // The model doesn't see these.
  ...["command_permissions", "hook_permission_decision", "hook_system_message", "hook_non_blocking_error"],
  ...["hook_error_during_execution", "hook_cancelled", "structured_output", "max_turns_reached", "dynamic_skill"],
  // Claude Code's own wording, and the model's own notes.
  ...["model", "date", "date_change", "remote_session_change", "silent_turn_reminder", "compact_file_reference"],
  ...["plan_mode", "plan_mode_exit", "plan_mode_reentry", "auto_mode", "auto_mode_exit", "output_style"],
  ...["todo_reminder", "task_reminder", "token_usage", "budget_usd", "ultra_effort_enter", "ultra_effort_exit"],
  // Lists of what the model can call. Like tool definitions, they give no origin and are no source.
  ...["skill_listing", "agent_listing_delta", "deferred_tools_delta"],
]);

/** Attachments with content from files, hooks, servers or other agents. */
const OUTSIDE = new Set([
  ...["file", "directory", "edited_text_file", "already_read_file", "pdf_reference", "plan_file_reference"],
  ...["instructions", "nested_memory", "relevant_memories", "session_context", "invoked_skills"],
  ...["selected_lines_in_ide", "opened_file_in_ide", "diagnostics", "mcp_resource", "mcp_instructions_delta"],
  ...["hook_success", "hook_additional_context", "hook_blocking_error", "hook_stopped_continuation"],
  ...["async_hook_response", "queued_command", "task_status", "teammate_mailbox", "team_context"],
]);

/** How older versions, which set no `toolDenialKind`, answer a call that the user refused. */
const REFUSAL =
  "The user doesn't want to proceed with this tool use. The tool use was rejected (eg. if it was a file edit, the new_string was NOT written to the file). STOP what you are doing and wait for the user to tell you how to proceed.";

/** What the model saw or said in one record. A sub-agent's "user" is its parent's model. */
export function messagesIn(record: JsonObject, inSubAgent: boolean): Message[] {
  const { type, message, content } = record;
  if (type === "assistant" && isObject(message)) return readMessages([{ ...message, role: type }]);
  if (type === "user" && isObject(message)) return fromUserRole(record, message.content, inSubAgent);
  if (type === "attachment") return fromAttachment(record, inSubAgent);
  if (type === "system") return record.subtype === "local_command" ? fromUserRole(record, content, inSubAgent) : [];
  // Only a record in the chain of parents can reach the model. One outside it is still suspect if it holds a message.
  const mayBeSeen = "parentUuid" in record || message !== undefined || content !== undefined;
  return mayBeSeen && !BOOKKEEPING.has(String(type)) ? [unknownKind(type, record)] : [];
}

/** Whether the record opens a turn. A session can be rewound to just before one. */
export function isPrompt({ type, message, isMeta }: JsonObject): boolean {
  const { content } = objectOf(message);
  const hasResult = Array.isArray(content) && content.some((part) => objectOf(part).type === "tool_result");
  return type === "user" && !isMeta && !hasResult;
}

export function definitionsIn({ attachment }: JsonObject): readonly ToolDefinition[] | undefined {
  const { type, tools } = objectOf(attachment);
  if (type !== "prompt_snapshot" || !Array.isArray(tools)) return undefined;
  return readDefinitions(tools.map((tool) => objectOf(tool).schema ?? tool));
}

function fromUserRole(record: JsonObject, content: Json | undefined, inSubAgent: boolean): Message[] {
  const { kind = "human" } = objectOf(record.origin);
  const byProgram = inSubAgent || kind !== "human" || record.isMeta || record.isSynthetic || record.sourceToolUseID;
  // When a plan is carried into a fresh context, the model's own text opens the new session as a prompt.
  const isSummary = record.isCompactSummary || record.planContent;
  return readMessages([{ role: "user", content }]).map((message): Message => {
    if (message.role === "user" && isSummary) return { ...message, role: "summary" };
    if (message.role === "user") return byProgram ? { ...message, role: "program" } : message;
    if (message.role !== "tool") return message;
    const refused = message.outcome === "error" && (record.toolDenialKind !== undefined || message.content === REFUSAL);
    if (refused) return { ...message, outcome: "stopped" };
    // A sub-agent's report is a model's words.
    return objectOf(record.toolUseResult).agentId === undefined ? message : { ...message, mark: "hearsay" };
  });
}

function fromAttachment(record: JsonObject, inSubAgent: boolean): Message[] {
  const attachment = objectOf(record.attachment);
  const type = String(attachment.type);
  // Newer versions also record the text that they made of it for the model.
  const rendered = Array.isArray(record.rendered)
    ? record.rendered.map((part) => objectOf(part).content ?? null)
    : undefined;
  if (type === "environment") return [{ role: "system", content: attachment.snapshot ?? null }];
  if (type === "prompt_snapshot" || HARMLESS.has(type)) return [];
  if (type === "queued_command" && (attachment.commandMode ?? "prompt") === "prompt")
    return fromUserRole(attachment, attachment.prompt, inSubAgent);
  // What a hook prints reaches the model only at these events.
  const hookIsSeen = attachment.content && /^(?:SessionStart|UserPrompt)/.test(String(attachment.hookEvent));
  if (type === "hook_success" && !rendered && !hookIsSeen) return [];
  return [
    OUTSIDE.has(type)
      ? { role: "program", content: rendered ?? (attachment as Json) }
      : unknownKind(attachment.type, record),
  ];
}

function unknownKind(type: Json | undefined, { uuid = null }: JsonObject): Message {
  return { role: "attachment", kind: textOrUndefined(type) ?? "record", part: uuid, unknown: true };
}
