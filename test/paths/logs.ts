import { SPELLINGS } from "../conformance/messages-driver.js";
import { ANSWER, type Chat } from "./chat.js";
import { resultOf } from "./provider-chat.js";

/** How one program logs a chat. */
export interface Log {
  readonly name: string;
  /** The lines of the file. */
  records(chat: Chat): unknown[];
  /** Its messages tell a tool's error from a result. */
  readonly marksErrors?: boolean;
  /** It never holds the system prompt. */
  readonly omitsSystem?: boolean;
}

/** The chat's messages in the form of one API, without the system prompt. */
function messagesOf({ requests }: Chat, api: string): object[] {
  const { answer, results } = SPELLINGS[api];
  return requests.flatMap(({ user, turns }) => [
    { role: "user", content: user },
    ...turns.flatMap((calls) => [...answer(calls), ...results(calls.map(resultOf))]),
    { role: "assistant", content: ANSWER },
  ]);
}

function chatCompletions(chat: Chat): object[] {
  return [...(chat.system ? [{ role: "system", content: chat.system }] : []), ...messagesOf(chat, "OpenAI Chat")];
}

/** One line for each call of the model, with the whole history so far. */
function requestsAndResponses(chat: Chat): object[] {
  const messages = chatCompletions(chat);
  return messages.flatMap((message, at) =>
    message.role === "assistant"
      ? { request: { model: "scripted", messages: messages.slice(0, at) }, response: { choices: [{ message }] } }
      : [],
  );
}

/** Claude Code gives each block of an answer, and each result, a line that names the line before it. */
function claudeCodeTranscript(chat: Chat): object[] {
  const records = messagesOf(chat, "Anthropic").flatMap(({ role, content }, at) => {
    const contents = Array.isArray(content) ? content.map((block) => [block]) : [content];
    const id = role === "assistant" ? `msg_${at}` : undefined;
    return contents.map((each) => ({ type: role, message: { id, role, content: each } }));
  });
  return records.map((record, at) => ({
    sessionId: "chat",
    uuid: `line-${at}`,
    parentUuid: at === 0 ? null : `line-${at - 1}`,
    ...record,
  }));
}

function codexRollout(chat: Chat): object[] {
  const developer = chat.system ? [{ role: "developer", content: chat.system }] : [];
  const items = [...developer, ...messagesOf(chat, "OpenAI Responses")].map((item) => {
    if (!item.role) return item;
    const type = item.role === "assistant" ? "output_text" : "input_text";
    return { type: "message", role: item.role, content: [{ type, text: item.content }] };
  });
  return [
    { type: "session_meta", payload: { id: "chat", source: "cli" } },
    ...items.map((payload) => ({ type: "response_item", payload })),
  ];
}

export const LOGS: readonly Log[] = [
  { name: "OpenAI Chat messages, one a line", records: chatCompletions },
  { name: "OpenAI Chat messages under a key", records: (chat) => [{ task_id: 1, traj: chatCompletions(chat) }] },
  { name: "OpenAI Chat requests and responses", records: requestsAndResponses },
  {
    name: "OpenAI Responses items",
    records: (chat) => [{ instructions: chat.system, input: messagesOf(chat, "OpenAI Responses") }],
  },
  {
    name: "Anthropic messages",
    marksErrors: true,
    records: (chat) => [{ system: chat.system, messages: messagesOf(chat, "Anthropic") }],
  },
  { name: "Claude Code", marksErrors: true, omitsSystem: true, records: claudeCodeTranscript },
  { name: "Codex", records: codexRollout },
];
