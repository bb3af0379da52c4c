import { decodeJson, type Json } from "../../../core/src/index.js";
import type { ModelObservation } from "../spans/observation.js";
import { capture, type Fields, fieldsOf, flattened, isRecord, listOf, textOf } from "./attribute-values.js";
import { GrowingList } from "./growing-list.js";
import type { Message, ToolCall } from "./message.js";
import { callIn, resultIn, textIn, toCall, toResult } from "./message-parts.js";

type Role = Exclude<Message["role"], "attachment">;

const ROLES = new Map<string, Role>([
  ["system", "system"],
  ["developer", "system"],
  ["user", "user"],
  ["human", "user"],
  ["assistant", "assistant"],
  ["ai", "assistant"],
  ["model", "assistant"],
  ["tool-call", "assistant"],
  ["tool", "tool"],
  ["function", "tool"],
  ["tool-response", "tool"],
]);

/** What an item of a list of messages says. */
interface Item {
  readonly messages: readonly Message[];
  readonly approvals: readonly Fields[];
}

const inputs = new GrowingList((item): Item => ({ messages: messagesIn(item, "user"), approvals: approvalsIn(item) }));

/** Reads what a model was sent: a list of messages in any provider's spelling, as data or as JSON text. */
export function readInput(
  value: Json | undefined,
  system?: Json,
  wasCut = false,
): Pick<ModelObservation, "input" | "inputCut"> {
  let items = typeof value === "string" ? inputs.read(value) : undefined;
  let cut = wasCut;
  if (!items) {
    const { content, partial } = capture(value);
    const list = content ?? partial;
    if (list === undefined) return {};
    cut ||= partial !== undefined;
    items = inputs.itemsOf(typeof list === "string" ? [{ role: "user", content: list }] : listOf(list));
  }
  const denied = deniedCalls(items);
  const messages: Message[] = [];
  for (const item of items)
    for (const each of item.messages)
      messages.push(each.role === "tool" && denied?.has(each.id) ? { ...each, outcome: "stopped" } : each);
  // Only the last message of a list can have been cut, and only if the cut fell inside it.
  const last = cut && items.at(-1)?.messages.length ? messages.pop() : undefined;
  if (last && last.role !== "assistant" && last.role !== "attachment")
    messages.push({ ...last, content: undefined, partial: last.content ?? last.partial });
  const repeated = system === undefined || messages.some(({ role }) => role === "system");
  const input = repeated ? messages : [...messagesIn({ role: "system", content: system }, "system"), ...messages];
  return { input, inputCut: cut };
}

/** Reads what a model answered. */
export function readOutput(
  value: Json | undefined,
  wasCut = false,
): Pick<ModelObservation, "calls" | "answer" | "outputCut"> {
  const { content, partial } = capture(value);
  const list = content ?? partial;
  if (list === undefined) return {};
  const cut = wasCut || partial !== undefined;
  const calls: ToolCall[] = [];
  const texts: string[] = [];
  for (const item of flattened(listOf(list))) {
    for (const each of messagesIn(item, "assistant"))
      if (each.role === "assistant") for (const call of each.calls) calls.push(call);
    for (const text of partsOf(bodyOf(item)).map(textIn)) if (text) texts.push(text);
  }
  const last = cut ? calls.pop() : undefined;
  if (last) calls.push({ ...last, arguments: undefined, partialArguments: last.arguments ?? last.partialArguments });
  return { calls, answer: texts.join("\n") || undefined, outputCut: cut };
}

function messagesIn(item: Json, fallback: Role): Message[] {
  const body = bodyOf(item);
  const named = ROLES.get(String(body.role ?? body.type).toLowerCase());
  // The Responses API lists calls and results beside the messages.
  const parts = named === undefined && (callIn(item) || resultIn(item)) ? [item] : partsOf(body);
  const results: Message[] = [];
  const rest: Json[] = [];
  const calls: ToolCall[] = [];
  for (const part of parts) {
    const result = resultIn(part);
    if (result) results.push(result);
    else if (!isApproval(part)) rest.push(part);
    const call = callIn(part);
    if (call) calls.push(call);
  }
  if (calls.length === 0) {
    for (const listed of listOf(capture(body.tool_calls ?? body.toolCalls).content).concat(
      listOf(body.function_call),
    )) {
      const call = toCall(listed);
      if (call) calls.push(call);
    }
  }
  const role = named ?? (calls.length > 0 ? "assistant" : typeof item === "string" ? fallback : undefined);
  if (role === "assistant" || calls.length > 0) return [{ role: "assistant", calls }, ...results];
  if (role === undefined || (rest.length === 0 && parts.length > 0)) return results;
  const texts = rest.map(textIn);
  const known = parts.length > 0 && !texts.includes(undefined);
  const text = known ? texts.filter(Boolean).join("\n") : undefined;
  if (role !== "tool") return [...results, { role, content: text }];
  return results.length > 0 ? results : [toResult(body, body.content ?? text)];
}

/** The object that holds a message's role and content. */
function bodyOf(item: Json): Fields {
  if (!isRecord(item)) return { content: item };
  if (isRecord(item.message)) return bodyOf(item.message);
  if (isRecord(item.data) && item.type !== undefined) return { ...item.data, id: undefined, role: item.type };
  if (!isRecord(item.kwargs) || !Array.isArray(item.id)) return item;
  return { ...item.kwargs, id: undefined, role: String(item.id.at(-1)).replace(/Message(?:Chunk)?$/, "") };
}

function partsOf(body: Fields): Json[] {
  const value = body.parts ?? body.contents ?? body.content;
  // Flattening conventions write a list of parts as JSON text.
  const decoded = typeof value === "string" && value.startsWith("[{") ? decodeJson(value) : undefined;
  return Array.isArray(decoded) && decoded.every(isPart) ? decoded : listOf(value);
}

function isPart(part: Json): boolean {
  if (!isRecord(part)) return false;
  const bareText = "text" in part && Object.keys(part).length === 1;
  return (
    bareText ||
    /^(?:\w+_)?(?:text|image|image_url|thinking)$/.test(String(part.type)) ||
    Boolean(callIn(part) ?? resultIn(part))
  );
}

function isApproval(part: Json): part is { [key: string]: Json } {
  return isRecord(part) && /^tool[_-]approval[_-]re/.test(String(part.type));
}

function approvalsIn(item: Json): Fields[] {
  const body = bodyOf(item);
  return listOf(body.parts ?? body.content).filter(isApproval);
}

function deniedCalls(items: readonly Item[]): Set<string | undefined> | undefined {
  if (items.every(({ approvals }) => approvals.length === 0)) return undefined;
  const approvals = items.flatMap((item) => item.approvals);
  const idOf = (part: Fields): Json | undefined => part.approval_id ?? part.approvalId;
  const refused = new Set(approvals.filter(({ approved }) => approved === false).map(idOf));
  const requests = approvals.filter((part) => refused.has(idOf(part)));
  return new Set(requests.flatMap((part) => textOf(part.tool_call_id ?? part.toolCallId) ?? []));
}

/** Reads a whole request body, or a framework's input, that holds its messages under one of the usual keys. */
export function readRequest(value: Json | undefined): Pick<ModelObservation, "input" | "inputCut"> {
  const { content, partial } = capture(value);
  const request = content ?? partial;
  if (!isRecord(request)) return readInput(value);
  const config = fieldsOf(request.config);
  const system = request.system ?? request.instructions ?? config.system_instruction ?? config.systemInstruction;
  const messages = request.messages ?? request.contents ?? request.input ?? request.prompt ?? request.task;
  const instructions = (isRecord(system) ? (system.parts ?? system.content) : system) ?? undefined;
  const cut = partial !== undefined;
  return readInput(typeof messages === "string" ? [messages] : (messages ?? (cut ? [] : undefined)), instructions, cut);
}
