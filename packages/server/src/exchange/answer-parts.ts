import { isObject, type Json } from "../../../core/src/index.js";
import { readLiveMessages } from "../../../instrumentation/src/index.js";
import type { Message, ToolCall } from "../../../transcript/src/index.js";
import { Refusal } from "../http/refusal.js";

export type NamedCall = ToolCall & { readonly id: string };

/** An answer that may hold a call which the gate can't judge. Its message never quotes the answer. */
export class UnreadableAnswer extends Refusal {
  constructor(cause: string) {
    // The official clients would otherwise pay for the same answer twice more.
    super(502, `the model's answer may hold a call, and can't be read: ${cause}`, { "X-Should-Retry": "false" });
  }
}

/** Whether one block or item of an answer is a call that the client runs. @throws UnreadableAnswer */
export function isClientCall(part: Json): boolean {
  const item = isObject(part) && part.type === "message" ? part : { role: "assistant", content: [asCall(part)] };
  return clientCallsIn(readKnown([item])).length > 0;
}

/**
 * Reads a model's answer, so that each of the client's calls has an id of its own. Some servers give no ids, or the
 * same one twice. @throws UnreadableAnswer
 */
export function readAnswer(items: readonly Json[]): { messages: Message[]; calls: NamedCall[] } {
  const calls: NamedCall[] = [];
  const ids = new Set<string>();
  const named = (call: ToolCall): ToolCall => {
    if (call.providerResult) return call;
    const given = call.id ?? "";
    const id = ids.has(given) ? `${given}#${calls.length}` : given;
    ids.add(id);
    calls.push({ ...call, id });
    return { ...call, id };
  };
  const messages = readKnown(items.map(asCall)).map((message) =>
    message.role === "assistant" ? { ...message, calls: message.calls.map(named) } : message,
  );
  return { messages, calls };
}

export function clientCallsIn(messages: readonly Message[]): ToolCall[] {
  return messages.flatMap((each) =>
    each.role === "assistant" ? each.calls.filter((call) => !call.providerResult) : [],
  );
}

/** Where the last answer in a provider's list starts and ends. Both are 0 if there is none. */
export function lastAnswerIn(items: readonly Json[]): { start: number; end: number } {
  const end = items.findLastIndex(isFromModel) + 1;
  return { start: items.findLastIndex((item, index) => index < end && !isFromModel(item)) + 1, end };
}

/** The Responses API gives most items no role, and names the client's own after what they answer. */
function isFromModel(item: Json): boolean {
  if (!isObject(item)) return false;
  return item.role ? item.role === "assistant" : !/_output$|_response$|^stored_prompt$/.test(String(item.type));
}

function readKnown(items: readonly Json[]): Message[] {
  const messages = readLiveMessages(items);
  for (const message of messages) {
    if (message.role !== "attachment" || !message.unknown) continue;
    throw new UnreadableAnswer(
      `it has a part of the unknown kind ${/^[\w. -]{1,64}$/.exec(message.kind) ?? "(other)"}`,
    );
  }
  return messages;
}

/** The provider runs this MCP call as soon as the client approves it, so the request is the last chance to stop it. */
function asCall(item: Json): Json {
  return isObject(item) && item.type === "mcp_approval_request" ? { ...item, type: "function_call" } : item;
}
