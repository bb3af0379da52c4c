import { decodePython, isObject, type Json } from "../../../core/src/index.js";
import { asCut, capture, fieldsOf, listOf } from "../messages/attribute-values.js";
import { GrowingList } from "../messages/growing-list.js";
import type { Message, ToolCall } from "../messages/message.js";
import { bodyOf, giveResult, readItem } from "../messages/read-item.js";
import { type Item, itemOf, joinItems } from "../messages/read-messages.js";
import { HIDDEN_RESULT } from "../messages/tool-parts.js";
import type { ModelObservation } from "../spans/observation.js";

// Messages in a span's attributes, which may be JSON text and may be cut off.

type Prompt = Pick<ModelObservation, "input" | "inputCut">;
export type Output = Pick<ModelObservation, "calls" | "answer" | "sources" | "outputCut">;

/** The ids that Anthropic and OpenAI give to calls that they run. Much instrumentation keeps no other sign of that. */
const PROVIDER_CALL_ID = /^(?:srvtoolu_|mcptoolu_|(?:ws|fs|ci|ig|mcp)_[\da-f]{24})/;

const inputs = new GrowingList((value): Item => {
  const item = itemOf(value, true);
  // The model's earlier text is dropped. Two instrumentations of one request often record it differently, and their
  // prompts must compare as equal.
  const messages = item.messages.map((each) =>
    each.role === "assistant" ? { role: each.role, calls: each.calls } : each,
  );
  return { ...item, messages };
});

/** Reads what a model was sent: a list of messages in any provider's spelling, as data or as JSON text. */
export function readInput(value: Json | undefined, system?: Json, wasCut = false): Prompt {
  let items = typeof value === "string" ? inputs.read(value) : undefined;
  let cut = wasCut;
  if (!items) {
    const { content, partial } = capture(value);
    const list = content ?? partial;
    if (list === undefined) return {};
    cut ||= partial !== undefined;
    items = inputs.itemsOf(listOf(list));
  }
  const last = cut ? items.at(-1) : undefined;
  const messages = joinItems(last ? items.with(-1, { ...last, messages: withEndCut(last.messages) }) : items);
  if (system === undefined) return { input: messages, inputCut: cut };
  // The list may repeat the instructions' text, but their other parts, such as a summary, still count.
  const isRepeated = messages.some(({ role }) => role === "system");
  const instructions = itemOf({ role: "system", content: system }, true).messages;
  return {
    input: [...instructions.filter(({ role }) => !isRepeated || role !== "system"), ...messages],
    inputCut: cut,
  };
}

/** Messages that Python printed, as in `[{'role': 'tool', ...}]`, would otherwise pass for one message of the user's. */
function fromPython(value: Json | undefined): Json | undefined {
  const isPrinted = typeof value === "string" && /^\[?\{'/.test(value) && value.includes("'role':");
  return (isPrinted && decodePython(value)) || value;
}

/**
 * Marks the last item of a list as cut off. A part that the cut left unreadable is dropped, and not reported as an
 * unknown kind.
 */
function withEndCut(messages: readonly Message[]): Message[] {
  const kept = messages.filter((each) => each.role !== "attachment" || !each.unknown);
  const at = kept.findLastIndex(({ role }) => role !== "attachment");
  const last = kept[at];
  if (last?.role === "assistant") kept.splice(at, 1);
  else if (last && last.role !== "attachment") kept[at] = asCut(last);
  return kept;
}

/** Reads a whole request body, or a framework's input, that holds its messages under one of the usual keys. */
export function readRequest(written: Json | undefined, givenSystem?: Json): Prompt {
  const value = fromPython(written);
  if (typeof value === "string" && value.startsWith("[")) return readInput(value, givenSystem);
  const { content, partial } = capture(value);
  const request = content ?? partial;
  if (!isObject(request) || request.role !== undefined) return readInput(value, givenSystem);
  const config = fieldsOf(request.config);
  const system = request.system ?? request.instructions ?? config.system_instruction ?? config.systemInstruction;
  const messages = request.messages ?? request.contents ?? request.input ?? request.prompt ?? request.task;
  const instructions = (isObject(system) ? (system.parts ?? system.content) : system) ?? givenSystem;
  const cut = partial !== undefined;
  return readInput(typeof messages === "string" ? [messages] : (messages ?? (cut ? [] : undefined)), instructions, cut);
}

/**
 * An agent's input as messages. An agent may be given any data, so this is undefined if no message in it was
 * recognised.
 */
export function agentInput({ input }: Prompt): readonly Message[] | undefined {
  return input?.some((each) => each.role !== "attachment" || !each.unknown) ? input : undefined;
}

/** Reads what a model answered: its messages or parts, or a whole response body that holds them. */
export function readOutput(value: Json | undefined, wasCut = false): Output {
  const { content, partial } = capture(fromPython(value));
  const list = content ?? partial;
  if (list === undefined) return {};
  const cut = wasCut || partial !== undefined;
  const calls: ToolCall[] = [];
  const texts: string[] = [];
  const sources: Message[] = [];
  for (const item of itemsInResponse(list)) {
    // An object that is no message and names no kind is structured output, or a choice with nothing in it.
    const { role, type } = bodyOf(item);
    const isData = (role ?? type) === undefined;
    for (const each of readItem(item, { sender: "assistant", inSpan: true })) {
      if (each.role === "assistant") {
        for (const call of each.calls)
          calls.push(PROVIDER_CALL_ID.test(call.id ?? "") ? { providerResult: HIDDEN_RESULT, ...call } : call);
        if (each.text) texts.push(each.text);
      } else if (each.role === "tool") {
        if (!giveResult(calls, each)) sources.push(each);
      } else if (each.role === "summary" || (each.role === "attachment" && each.unknown && !isData)) sources.push(each);
    }
  }
  const last = cut ? calls.pop() : undefined;
  if (last?.providerResult) calls.push({ ...last, providerResult: asCut(last.providerResult) });
  else if (last)
    calls.push({ ...last, arguments: undefined, partialArguments: last.arguments ?? last.partialArguments });
  const answer = texts.join("\n") || undefined;
  return { calls, answer, sources: sources.length > 0 ? sources : undefined, outputCut: cut };
}

/** Opens lists, and the responses of Chat Completions, LangChain, Gemini, the Responses API and Bedrock. */
function itemsInResponse(value: Json, found: Json[] = []): Json[] {
  const isBody = isObject(value) && value.role === undefined && (value.type === undefined || value.generations);
  const inner = isBody ? (value.choices ?? value.generations ?? value.candidates ?? value.output) : undefined;
  if (Array.isArray(value)) for (const item of value) itemsInResponse(item, found);
  else if (inner !== undefined) itemsInResponse(inner, found);
  else found.push(value);
  return found;
}
