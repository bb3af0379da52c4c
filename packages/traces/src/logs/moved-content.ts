import { decodeJson, isObject, type Json } from "../../../core/src/index.js";
import type { ForeignSpan, SpanView } from "../../../transcript/src/index.js";
import type { Attributes } from "../spans/span.js";
import { CHOICE_EVENT } from "./log-record.js";

// ADOT, AWS's distribution of OpenTelemetry, takes the attributes and events that hold content off a span. It logs
// their values as `{ role, content }` under `input.messages` and `output.messages`. The attributes' names are lost, and
// the roles are ADOT's own: it gives the role `user` to a tool's arguments, and to a whole prompt. So the attributes
// that remain on the span have to show where each value belongs.

type Event = SpanView["events"][number];
type Moved = { readonly [key: string]: Json };
type Side = "input" | "output";

/** OpenInference and OpenLLMetry write an attribute for each field of a message, such as `gen_ai.prompt.0.role`. */
const FLAT_ROLE = {
  input: /^(llm\.input_messages\.(\d+)\.message|gen_ai\.prompt\.(\d+))\.role$/,
  output: /^(llm\.output_messages\.(\d+)\.message|gen_ai\.completion\.(\d+))\.role$/,
};

/** Puts back on a span what ADOT moved to a log record. */
export function withMovedContent(span: ForeignSpan, record: Event): ForeignSpan {
  const [input, output] = [movedIn(record.attributes.input), movedIn(record.attributes.output)];
  const plainValues = (list: readonly Moved[]) => list.filter(({ content }) => !isObject(content));
  const attributes = {
    ...restoredAttributes(span.attributes, "input", plainValues(input)),
    ...restoredAttributes(span.attributes, "output", plainValues(output)),
    ...span.attributes,
  };
  return { ...span, attributes, events: [...span.events, ...restoredEvents([...input, ...output])] };
}

function movedIn(side: Json | undefined): Moved[] {
  return isObject(side) && Array.isArray(side.messages) ? side.messages.filter((each) => isObject(each)) : [];
}

/**
 * Rebuilds span events such as Strands writes. ADOT moves each as an object, and keeps only the last of each name, so
 * their order has to be worked out.
 */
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

function restoredAttributes(remaining: Attributes, side: Side, moved: readonly Moved[]): Attributes {
  const [first] = moved;
  if (!first) return {};
  const prefixes = flatMessages(remaining, side);
  const isOpenInference = remaining["openinference.span.kind"] !== undefined;
  // A value for the whole input or output comes before the texts of single messages.
  if (isOpenInference && (prefixes.length === 0 || remaining[`${side}.mime_type`] !== undefined))
    return { [`${side}.value`]: first.content, ...flatTexts(remaining, side, prefixes, moved.slice(1)) };
  if (prefixes.length > 0) return flatTexts(remaining, side, prefixes, moved);
  const isEntity = /^(?:tool|task|workflow)$/.test(String(remaining["traceloop.span.kind"]));
  if (isEntity) return { [`traceloop.entity.${side}`]: first.content };
  const system = moved.find(({ role, content }) => role === "system" && content !== undefined)?.content;
  return {
    ...(system !== undefined && { "gen_ai.system_instructions": system }),
    ...genAiValue(remaining, side, moved),
  };
}

function genAiValue(remaining: Attributes, side: Side, moved: readonly Moved[]): Attributes {
  const said = moved.filter(({ role, content }) => role !== "system" || content === undefined);
  const list = said.find(({ content }) => isMessageList(content))?.content;
  const [first] = said;
  if (list !== undefined || first?.content === undefined)
    return first ? { [`gen_ai.${side}.messages`]: list ?? said } : {};
  if (remaining["gen_ai.tool.name"] !== undefined && remaining["langsmith.span.kind"] === undefined)
    return { [`gen_ai.tool.call.${side === "input" ? "arguments" : "result"}`]: first.content };
  return { [side === "input" ? "gen_ai.prompt" : "gen_ai.completion"]: said.length > 1 ? said : first.content };
}

function isMessageList(value: Json | undefined): boolean {
  const list = typeof value === "string" && value.startsWith("[") ? decodeJson(value) : value;
  return Array.isArray(list) && list.length > 0 && list.every((each) => isObject(each) && "role" in each);
}

/** The prefix of each message's attributes, such as `gen_ai.prompt.0`, in the messages' order. */
function flatMessages(remaining: Attributes, side: Side): string[] {
  const found = Object.keys(remaining).flatMap((key) => {
    const [, prefix, ...indexes] = FLAT_ROLE[side].exec(key) ?? [];
    return prefix === undefined ? [] : [{ prefix, index: Number(indexes.join("")) }];
  });
  return found.sort((a, b) => a.index - b.index).map(({ prefix }) => prefix);
}

/** The `content` attribute of each message. A text is left out unless it is certain which message it belongs to. */
function flatTexts(
  remaining: Attributes,
  side: Side,
  prefixes: readonly string[],
  moved: readonly Moved[],
): Attributes {
  const keys = Object.keys(remaining);
  const withCalls = new Set(keys.map((key) => /^(.*\.\d+(?:\.message)?)\.tool_calls\./.exec(key)?.[1]));
  // A message with several parts keeps them on the span.
  let places = prefixes.filter((prefix) => remaining[`${prefix}.contents.0.message_content.type`] === undefined);
  const textsFrom = (start: number, targets: readonly string[]) =>
    targets.map((prefix, at) => [`${prefix}.content`, moved[start + at]?.content] as const);
  if (side === "output")
    return Object.fromEntries(
      textsFrom(
        moved.length - 1,
        places.slice(0, 1).filter((each) => !withCalls.has(each)),
      ),
    );

  const fewest = (): number => places.filter((each) => !withCalls.has(each)).length;
  // Some versions of ADOT put the model's earlier answers under `output`, so they are missing here.
  if (moved.length < fewest()) places = places.filter((prefix) => remaining[`${prefix}.role`] !== "assistant");
  if (moved.length === places.length) return Object.fromEntries(textsFrom(0, places));
  if (moved.length < fewest() || moved.length > places.length) return {};
  // An answer with tool calls may or may not have had text. So texts are matched from the start up to the first such
  // answer, and from the end back to the last. The messages between those get none.
  const head = places.slice(
    0,
    places.findIndex((each) => withCalls.has(each)),
  );
  const tail = places.slice(places.findLastIndex((each) => withCalls.has(each)) + 1);
  return Object.fromEntries([...textsFrom(0, head), ...textsFrom(moved.length - tail.length, tail)]);
}
