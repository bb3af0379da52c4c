import { isObject, type Json } from "../../../core/src/index.js";
import { readLiveMessages } from "../../../instrumentation/src/index.js";
import type { Message, ToolCall } from "../../../transcript/src/index.js";
import { Refusal } from "../http/refusal.js";

/**
 * A call with an `id` that is unique in its answer. `givenId` is the id that the model gave, which the client knows.
 */
export type NamedCall = ToolCall & { readonly id: string; readonly givenId: string };

/** The most calls in one answer. Each is compared with the others, so the work grows with the square of this. */
const MAX_CALLS = 1024;
/** A model can make a name up, and it goes into spans and logs. */
const MAX_NAME = 256;

/** An answer that may hold a call which the gate can't judge. Its message never quotes the answer. */
export class UnreadableAnswer extends Refusal {
  constructor(cause: string) {
    // Without this header the official clients retry a 502 twice, and the user pays for the answer each time.
    super(502, `the model's answer may hold a call, and can't be read: ${cause}`, { "X-Should-Retry": "false" });
  }
}

/** Whether one block or item of an answer is a call that the client runs. @throws UnreadableAnswer */
export function isClientCall(part: Json): boolean {
  const item = isObject(part) && part.type === "message" ? part : { role: "assistant", content: [asCall(part)] };
  return clientCallsIn(readKnown([item])).length > 0;
}

/**
 * Reads a model's answer. `callParts` are the calls that the client would find in it. If the gate finds a different
 * number, the client could run a call that wasn't judged, so the answer is refused. Each call gets a unique id, since
 * some servers give none, or the same one twice.
 *
 * @throws UnreadableAnswer
 */
export function readAnswer(
  items: readonly Json[],
  callParts: readonly Json[],
): { messages: Message[]; calls: NamedCall[] } {
  if (callParts.length > MAX_CALLS) throw new UnreadableAnswer(`it has over ${MAX_CALLS} calls`);
  const calls: NamedCall[] = [];
  const ids = new Set<string>();
  const named = (call: ToolCall): ToolCall => {
    if (call.tool.length > MAX_NAME) throw new UnreadableAnswer(`a tool's name is over ${MAX_NAME} characters`);
    if (call.providerResult) return call;
    const givenId = call.id ?? "";
    const id = ids.has(givenId) ? `${givenId}#${calls.length}` : givenId;
    const read = { ...withUnreadMarked(call, callParts[calls.length]), id };
    ids.add(id);
    calls.push({ ...read, givenId });
    return read;
  };
  const messages = readKnown(items.map(asCall)).map((message) =>
    message.role === "assistant" ? { ...message, calls: message.calls.map(named) } : message,
  );
  if (calls.length !== callParts.length)
    throw new UnreadableAnswer("a call has no name, or is spelled in an unknown way");
  return { messages, calls };
}

/**
 * Many clients repair arguments that are no JSON, and so find values where the gate found none. Such arguments count as
 * cut off, which no guard or limit lets pass. Only a custom tool takes plain text.
 */
function withUnreadMarked(call: ToolCall, part: Json | undefined): ToolCall {
  const takesText = isObject(part) && (part.type === "custom_tool_call" || part.type === "custom");
  if (takesText || typeof call.arguments !== "string" || call.arguments.trim() === "") return call;
  return { ...call, arguments: undefined, partialArguments: call.arguments };
}

export function clientCallsIn(messages: readonly Message[]): ToolCall[] {
  return messages.flatMap((each) =>
    each.role === "assistant" ? each.calls.filter((call) => !call.providerResult) : [],
  );
}

/** Where the last answer in a provider's list starts and ends. Both are 0 if there is none. */
export function lastAnswerIn(items: readonly Json[]): { start: number; end: number } {
  const isModels = (_: Json, index: number): boolean => isFromModel(items[index], items[index - 1]);
  const end = items.findLastIndex(isModels) + 1;
  return { start: items.findLastIndex((item, index) => index < end && !isModels(item, index)) + 1, end };
}

/**
 * Whether the model wrote this item. Most items of the Responses API have no role, so the type decides: a tool's output
 * comes from the client, unless the provider ran the tool.
 */
function isFromModel(item: Json | undefined, before: Json | undefined): boolean {
  if (!isObject(item)) return false;
  if (item.role) return item.role === "assistant";
  const ranInContainer =
    isObject(before) && isObject(before.environment) && before.environment.type === "container_reference";
  if (item.execution === "server" || item.type === "program_output" || ranInContainer) return true;
  return !/_output$|_response$|^stored_prompt$/.test(String(item.type));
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

/**
 * Treats an MCP approval request as a call. The provider runs the tool as soon as the client approves, so this is the
 * last chance to stop it.
 */
function asCall(item: Json): Json {
  return isObject(item) && item.type === "mcp_approval_request" ? { ...item, type: "function_call" } : item;
}
