import { decodeJson, isObject, type Json } from "../../../core/src/index.js";
import type { ForeignSpan, SpanView } from "../../../transcript/src/index.js";
import type { Attributes } from "../spans/span.js";
import { CHOICE_EVENT } from "./log-record.js";

// ADOT takes the attributes and events that hold content off a span, and logs their values as `{ role, content }` under
// `input.messages` and `output.messages`. It keeps no attribute's name, and the roles are its own: a tool's arguments
// and a whole prompt are the user's. What is left on the span shows where each value stood.

type Event = SpanView["events"][number];
type Moved = { readonly [key: string]: Json };
type Side = "input" | "output";

/** Where OpenInference and OpenLLMetry list messages, an attribute for each field. */
const FLAT_ROLE = {
  input: /^(llm\.input_messages\.(\d+)\.message|gen_ai\.prompt\.(\d+))\.role$/,
  output: /^(llm\.output_messages\.(\d+)\.message|gen_ai\.completion\.(\d+))\.role$/,
};

/** Puts back on a span what ADOT moved to a log record. */
export function withMovedContent(span: ForeignSpan, record: Event): ForeignSpan {
  const [input, output] = [movedIn(record.attributes.input), movedIn(record.attributes.output)];
  const values = (list: readonly Moved[]) => list.filter(({ content }) => !isObject(content));
  const attributes = {
    ...restoredAttributes(span.attributes, "input", values(input)),
    ...restoredAttributes(span.attributes, "output", values(output)),
    ...span.attributes,
  };
  return { ...span, attributes, events: [...span.events, ...restoredEvents([...input, ...output])] };
}

function movedIn(side: Json | undefined): Moved[] {
  return isObject(side) && Array.isArray(side.messages) ? side.messages.filter((each) => isObject(each)) : [];
}

/** A span event, as Strands writes them, is moved as an object. Only the last event of each name is kept. */
function restoredEvents(moved: readonly Moved[]): Event[] {
  const events = moved.flatMap(({ role, content }): Event[] => {
    if (!isObject(content)) return [];
    return [{ name: "message" in content ? CHOICE_EVENT : `gen_ai.${role}.message`, attributes: content }];
  });
  const named = (role: string) => events.filter(({ name }) => name === `gen_ai.${role}.message`);
  const [user, answer, result] = [named("user"), named("assistant"), named("tool")];
  // If the model's last answer made no call, the user has spoken since, and any result is from before that answer.
  const isMidRequest = answer.every(({ attributes }) => /"toolUse"\s*:/.test(String(attributes.content)));
  const prompt = isMidRequest ? [...user, ...answer, ...result] : [...result, ...answer, ...user];
  return [...named("system"), ...prompt, ...events.filter(({ name }) => name === CHOICE_EVENT)];
}

function restoredAttributes(left: Attributes, side: Side, moved: readonly Moved[]): Attributes {
  const [first] = moved;
  if (!first) return {};
  const slots = flatMessages(left, side);
  const isOpenInference = left["openinference.span.kind"] !== undefined;
  // A value for the whole input or output comes before the texts of single messages.
  if (isOpenInference && (slots.length === 0 || left[`${side}.mime_type`] !== undefined))
    return { [`${side}.value`]: first.content, ...flatTexts(left, side, slots, moved.slice(1)) };
  if (slots.length > 0) return flatTexts(left, side, slots, moved);
  const isEntity = /^(?:tool|task|workflow)$/.test(String(left["traceloop.span.kind"]));
  if (isEntity) return { [`traceloop.entity.${side}`]: first.content };
  const system = moved.find(({ role, content }) => role === "system" && content !== undefined)?.content;
  return { ...(system !== undefined && { "gen_ai.system_instructions": system }), ...genAiValue(left, side, moved) };
}

function genAiValue(left: Attributes, side: Side, moved: readonly Moved[]): Attributes {
  const said = moved.filter(({ role, content }) => role !== "system" || content === undefined);
  const list = said.find(({ content }) => isMessageList(content))?.content;
  const [first] = said;
  if (list !== undefined || first?.content === undefined)
    return first ? { [`gen_ai.${side}.messages`]: list ?? said } : {};
  if (left["gen_ai.tool.name"] !== undefined && left["langsmith.span.kind"] === undefined)
    return { [`gen_ai.tool.call.${side === "input" ? "arguments" : "result"}`]: first.content };
  return { [side === "input" ? "gen_ai.prompt" : "gen_ai.completion"]: said.length > 1 ? said : first.content };
}

function isMessageList(value: Json | undefined): boolean {
  const list = typeof value === "string" && value.startsWith("[") ? decodeJson(value) : value;
  return Array.isArray(list) && list.length > 0 && list.every((each) => isObject(each) && "role" in each);
}

/** The prefix of each listed message's attributes, in order. */
function flatMessages(left: Attributes, side: Side): string[] {
  const found = Object.keys(left).flatMap((key) => {
    const [, prefix, ...indexes] = FLAT_ROLE[side].exec(key) ?? [];
    return prefix === undefined ? [] : [{ prefix, index: Number(indexes.join("")) }];
  });
  return found.sort((a, b) => a.index - b.index).map(({ prefix }) => prefix);
}

/** The text of each listed message, as far as it is certain which message it belongs to. */
function flatTexts(left: Attributes, side: Side, slots: readonly string[], moved: readonly Moved[]): Attributes {
  const keys = Object.keys(left);
  const withCalls = new Set(keys.map((key) => /^(.*\.\d+(?:\.message)?)\.tool_calls\./.exec(key)?.[1]));
  // A message with several parts keeps them on the span.
  let places = slots.filter((prefix) => left[`${prefix}.contents.0.message_content.type`] === undefined);
  const textsFrom = (start: number, prefixes: readonly string[]) =>
    prefixes.map((prefix, at) => [`${prefix}.content`, moved[start + at]?.content] as const);
  if (side === "output")
    return Object.fromEntries(
      textsFrom(
        moved.length - 1,
        places.slice(0, 1).filter((each) => !withCalls.has(each)),
      ),
    );

  const fewest = (): number => places.filter((each) => !withCalls.has(each)).length;
  // A release that knows the roles moves the model's earlier answers to the output.
  if (moved.length < fewest()) places = places.filter((prefix) => left[`${prefix}.role`] !== "assistant");
  if (moved.length === places.length) return Object.fromEntries(textsFrom(0, places));
  if (moved.length < fewest() || moved.length > places.length) return {};
  // An answer with calls may have had text or not, so the messages between two of them can't be counted from either end.
  const head = places.slice(
    0,
    places.findIndex((each) => withCalls.has(each)),
  );
  const tail = places.slice(places.findLastIndex((each) => withCalls.has(each)) + 1);
  return Object.fromEntries([...textsFrom(0, head), ...textsFrom(moved.length - tail.length, tail)]);
}
