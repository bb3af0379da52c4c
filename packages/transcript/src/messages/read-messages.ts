import type { Json } from "../../../core/src/index.js";
import { sameJson } from "../matching/same-json.js";
import { type Fields, flattened, listOf, textOf } from "./attribute-values.js";
import type { Message, ResultMessage } from "./message.js";
import { plainCopy } from "./plain-copy.js";
import { bodyOf, giveResult, isApproval, readItem } from "./read-item.js";
import { attachment } from "./read-part.js";

/** What an item of a list of messages says. */
export interface Item {
  readonly messages: readonly Message[];
  readonly approvals: readonly Fields[];
}

/**
 * An agent passes its whole list on every turn, so items are cached. `copy` shows whether one has been changed in
 * place.
 */
const alreadyRead = new WeakMap<object, { readonly copy: Json; readonly item: Item }>();

/**
 * Reads a list of messages in any provider's spelling: OpenAI's Chat Completions and Responses, Anthropic, Bedrock,
 * Gemini, LangChain, the AI SDK or the GenAI conventions. `system` is a prompt that is given beside the list, as text
 * or parts. It never throws: what can't be read becomes an attachment of an unknown kind.
 */
export function readMessages(list: readonly unknown[], system?: unknown): Message[] {
  const messages = joinItems(flattened(list).map(readLiveItem), lateResultIn);
  if (system === undefined || system === null) return messages;
  return [...readLiveItem({ role: "system", content: system }).messages, ...messages];
}

/**
 * Anthropic may give a provider-run tool's result at the start of a later answer. The model read it only then, so a
 * source is added there.
 */
function lateResultIn({ messages }: Item, { id }: ResultMessage): Message[] {
  return messages.at(-1)?.role === "assistant" ? [attachment("late_result", id ?? null)] : [];
}

function readLiveItem(value: unknown): Item {
  try {
    const copy = plainCopy(value);
    if (typeof value !== "object" || value === null) return itemOf(copy, false);
    const known = alreadyRead.get(value);
    if (known && sameJson(known.copy, copy)) return known.item;
    const item = itemOf(copy, false);
    alreadyRead.set(value, { copy, item });
    return item;
  } catch {
    return { messages: [attachment("unreadable message", null, true)], approvals: [] };
  }
}

export function itemOf(value: Json, inSpan: boolean): Item {
  const { parts, content } = bodyOf(value);
  const messages = value === null ? [] : readItem(value, { sender: "user", inSpan });
  return { messages, approvals: listOf(parts ?? content).filter(isApproval) };
}

/** Adds what one item says about another: that a call's approval was denied, or what a provider's call found. */
export function joinItems(items: readonly Item[], afterResult?: typeof lateResultIn): Message[] {
  const denied = deniedCalls(items);
  const messages: Message[] = [];
  for (const item of items) {
    for (const each of item.messages) {
      if (each.role !== "tool") messages.push(each);
      else if (denied?.has(each.id)) messages.push({ ...each, outcome: "stopped" });
      else if (!completesProviderCall(messages, each)) messages.push(each, ...(afterResult?.(item, each) ?? []));
    }
  }
  return messages;
}

/** The Responses API gives some of the provider's calls their results in an item of the same answer. */
function completesProviderCall(messages: Message[], result: ResultMessage): boolean {
  for (let at = messages.length - 1; ; at--) {
    const message = messages[at];
    if (message?.role !== "assistant") return false;
    const { id, tool } = result;
    if (!message.calls.some((call) => call.providerResult && (id ? id === call.id : tool === call.tool))) continue;
    const calls = [...message.calls];
    if (!giveResult(calls, result)) return false;
    messages[at] = { ...message, calls };
    return true;
  }
}

/** The AI SDK's request for approval names the call, and the response names only the request. */
function deniedCalls(items: readonly Item[]): Set<string | undefined> | undefined {
  if (items.every(({ approvals }) => approvals.length === 0)) return undefined;
  const approvals = items.flatMap((item) => item.approvals);
  const idOf = (part: Fields): Json | undefined => part.approval_id ?? part.approvalId;
  const refused = new Set(approvals.filter(({ approved }) => approved === false).map(idOf));
  const requests = approvals.filter((part) => refused.has(idOf(part)));
  return new Set(requests.flatMap((part) => textOf(part.tool_call_id ?? part.toolCallId) ?? []));
}
