import { isObject, type Json } from "../../../core/src/index.js";
import type { Captured, Message, ToolCall } from "../messages/message.js";
import type { Observation, SpanView } from "./observation.js";

/**
 * JSON that was cut off shows it, and plain text doesn't. So a reader that knows which of a span's values the trace
 * store cut lists the last characters of each in this attribute.
 */
export const CUT_ENDINGS = "spangate.cut_endings";

/** Marks the content that came from a cut value, so that it is treated as cut JSON is. */
export function withCutValues(seen: Observation, { attributes }: SpanView): Observation {
  const listed = attributes[CUT_ENDINGS];
  if (!Array.isArray(listed)) return seen;
  const endings = listed.filter((ending) => typeof ending === "string");
  const captured = <Whole extends Captured>(whole: Whole): Whole => {
    const partial = wholeWordsOf(whole.content, endings);
    return partial === undefined ? whole : { ...whole, content: undefined, partial };
  };
  const call = <Call extends ToolCall>(whole: Call): Call => {
    const { content, partial } = captured<Captured>({ content: whole.arguments, partial: whole.partialArguments });
    const providerResult = whole.providerResult && captured(whole.providerResult);
    return { ...whole, arguments: content, partialArguments: partial, providerResult };
  };
  const message = (whole: Message): Message => {
    if (whole.role === "attachment") return whole;
    return whole.role === "assistant" ? { ...whole, calls: whole.calls.map(call) } : captured(whole);
  };

  if (seen.kind === "phase") return seen;
  if (seen.kind === "retrieval") return captured(seen);
  if (seen.kind === "tool") {
    const { content, partial } = captured<Captured>({ content: seen.result, partial: seen.partialResult });
    return { ...call(seen), result: content, partialResult: partial };
  }
  const input = seen.input?.map(message);
  if (seen.kind === "agent") return { ...seen, input };
  return { ...seen, input, calls: seen.calls?.map(call), sources: seen.sources?.map(message) };
}

/**
 * The value without the last word before each cut, since `ann@example.co` may be the start of another address.
 * Undefined if it holds no cut text.
 */
function wholeWordsOf(value: Json | undefined, endings: readonly string[]): Json | undefined {
  if (typeof value === "string") {
    const ending = endings.find((each) => value.includes(each));
    if (ending === undefined) return undefined;
    const cut = value.lastIndexOf(ending) + ending.length;
    const lastBreak = Math.max(0, ...[" ", "\n", "\t"].map((space) => value.lastIndexOf(space, cut - 1)));
    return value.slice(0, lastBreak) + value.slice(cut);
  }
  if (!Array.isArray(value) && !isObject(value)) return undefined;
  const fields = Object.entries(value).map(([key, field]) => ({ key, field, left: wholeWordsOf(field, endings) }));
  if (fields.every(({ left }) => left === undefined)) return undefined;
  const entries = fields.map(({ key, field, left }) => [key, left ?? field] as const);
  return Array.isArray(value) ? entries.map(([, field]) => field) : Object.fromEntries(entries);
}
