import type { Json } from "../../../core/src/index.js";
import { type Message, readMessages, splitProgramText } from "../../../transcript/src/index.js";
import { isObject, type JsonObject, objectOf, textOrUndefined } from "./format.js";
import { type Gap, type Logged, UNREADABLE } from "./logged-conversation.js";

export const KEPT_BY_PROVIDER: Gap = {
  role: "gap",
  reason: "the provider keeps some of its messages, and the log only refers to them",
};

const ROLE = /^(?:system|developer|user|assistant|model|tool|function)$/i;
const BODY_KEYS = ["content", "parts", "tool_calls", "function_call", "tool_call_id", "refusal", "tools"];
/** The Responses API's items that have no role. */
const ITEM_TYPE = /^(?:reasoning|item_reference|compaction|mcp_\w+|tool_search_output|\w+_call(?:_output|_result)?)$/;

/** Whether it is a message of OpenAI's or Anthropic's APIs, or an item of the Responses API. */
export function isMessage({ role, type, ...fields }: JsonObject): boolean {
  if (typeof role === "string") return ROLE.test(role) && BODY_KEYS.some((key) => key in fields);
  return (
    typeof type === "string" &&
    ITEM_TYPE.test(type) &&
    ["id", "call_id", "callId", "summary", "action"].some((key) => key in fields)
  );
}

export function isMessageList(value: Json | undefined): value is Json[] {
  return Array.isArray(value) && value.some((item) => isObject(item) && isMessage(item));
}

/** Reads a logged list of messages. `system` is a prompt that was sent beside it. */
export function readLogged(list: readonly Json[], system?: Json): Logged[] {
  const objects = list.filter(isObject);
  const messages = readMessages(objects.map(withCommandJoined), system);
  const promptEnd = messages.findIndex(({ role }) => role !== "system");
  return [
    ...(objects.some(({ type }) => type === "item_reference") ? [KEPT_BY_PROVIDER] : []),
    ...(objects.length < list.length ? [UNREADABLE] : []),
    ...messages.map((message, at) => (promptEnd >= 0 && at > promptEnd ? withoutSystemRole(message) : message)),
  ];
}

/** Claude Code sends the text of a custom command with no mark, in the part after the one that names the command. */
function withCommandJoined(message: JsonObject): JsonObject {
  const { role, content } = message;
  if (role !== "user" || !Array.isArray(content)) return message;
  const textAt = (at: number) => textOrUndefined(objectOf(content[at]).text) ?? "";
  const marked = content.map((part, at) =>
    textAt(at - 1).startsWith("<command-message>") && textAt(at) !== ""
      ? { type: "text", text: textAt(at - 1) + textAt(at) }
      : part,
  );
  return { ...message, content: marked };
}

/** In the middle of a conversation, Claude Code sends a task's notice or a hook's output in the system role. */
function withoutSystemRole(message: Message): Message {
  if (message.role !== "system" || typeof message.content !== "string") return message;
  const isMarked = splitProgramText(message.content).some(({ role }) => role !== "user");
  return isMarked ? { ...message, role: "program" } : message;
}

/** The first of these fields that holds text or a number. */
export function nameIn(record: JsonObject, keys: readonly string[]): string | undefined {
  const name = keys
    .map((key) => record[key])
    .find((value) => typeof value === "number" || (typeof value === "string" && value !== ""));
  return name === undefined ? undefined : String(name);
}

export const CONVERSATION_KEYS = [
  "conversation_id",
  "conversationId",
  "session_id",
  "sessionId",
  "thread_id",
  "threadId",
];
