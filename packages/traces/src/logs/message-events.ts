import { append, isObject, type Json } from "../../../core/src/index.js";
import type { ForeignSpan, SpanView } from "../../../transcript/src/index.js";
import { type Attributes, textIn } from "../spans/span.js";
import { CHOICE_EVENT, MESSAGE_EVENT, NAMELESS } from "./log-record.js";

type Event = SpanView["events"][number];

const [SYSTEM, USER, ASSISTANT, TOOL] = [eventOf("system"), eventOf("user"), eventOf("assistant"), eventOf("tool")];

function eventOf(role: string): string {
  return `gen_ai.${role}.message`;
}

/** Adds a span's GenAI log records to it as span events, which is the form that the dialects read. */
export function withMessageEvents(span: ForeignSpan, records: readonly Event[]): ForeignSpan {
  // Some instrumentation writes each message both as a span event and as a log record.
  const kindOf = ({ name }: Event): string => (MESSAGE_EVENT.test(name) ? "message" : name);
  const onSpan = new Set(span.events.map(kindOf));
  const added = resultsAfterCalls(withResultsOnce(withNames(records)).map(withCallId)).filter(
    (event) => !onSpan.has(kindOf(event)),
  );
  // Older spans have no `gen_ai.operation.name`, so a span that names a model is taken for a chat.
  const attributes = { ...(span.attributes["gen_ai.request.model"] && { "gen_ai.operation.name": "chat" }) };
  const events = [...span.events, ...added];
  return { ...span, attributes: { ...attributes, ...span.attributes }, events, promptInLogs: !onSpan.has("message") };
}

/**
 * Names the records that have no name, by their fields. A record of plain text doesn't say who sent it, so the sender
 * is worked out backwards from the answer: the user and the model take turns, the model speaks after a tool's result,
 * and a system prompt comes first.
 */
function withNames(records: readonly Event[]): Event[] {
  const known = records.map(({ name, attributes }) => (name === NAMELESS ? nameByFields(attributes) : name));
  const senderAt = (at: number, next: string): string => {
    if (known[at - 1] === TOOL && typeof records[at]?.attributes.content === "string") return ASSISTANT;
    if (next === ASSISTANT || next === CHOICE_EVENT) return USER;
    return at === 0 ? SYSTEM : ASSISTANT;
  };
  for (let at = known.length - 1; at >= 0; at--) known[at] ??= senderAt(at, known[at + 1] ?? CHOICE_EVENT);
  return records.map(({ name, attributes }, at) => ({ name: known[at] ?? name, attributes }));
}

function nameByFields({ message, finish_reason: finish, tool_calls: calls, id, role }: Attributes): string | undefined {
  if ((message ?? finish) !== undefined) return CHOICE_EVENT;
  if (typeof role === "string") return eventOf(role);
  if (calls) return ASSISTANT;
  return id === undefined ? undefined : TOOL;
}

/** The instrumentation of Bedrock logs a result by itself, and again in the user's message that carries it. */
function withResultsOnce(events: readonly Event[]): Event[] {
  const idOf = (block: Json): Json | undefined =>
    isObject(block) ? (isObject(block.toolResult) ? block.toolResult.toolUseId : block.tool_use_id) : undefined;
  const carried = new Set(
    events.flatMap(({ name, attributes: { content } }) =>
      name === USER && Array.isArray(content) ? content.flatMap((block) => idOf(block) ?? []) : [],
    ),
  );
  return events.filter(({ name, attributes: { id = null } }) => name !== TOOL || !carried.has(id));
}

/**
 * Copies a result's `id` to `tool_call_id`. The dialects then take its content as the tool's own text, even if it looks
 * like the parts of a message.
 */
function withCallId(event: Event): Event {
  const { name, attributes } = event;
  const { id, content } = attributes;
  if (name !== TOOL || !id) return event;
  // The dialects recognise Bedrock's content blocks only inside a `toolResult`.
  if (attributes["gen_ai.system"] === "aws.bedrock" && Array.isArray(content))
    return { name, attributes: { content: [{ toolResult: { toolUseId: id, content } }] } };
  return { name, attributes: { tool_call_id: id, ...attributes } };
}

/** Moves each result that came before its call to just after it. Records with equal times can arrive in any order. */
function resultsAfterCalls(events: readonly Event[]): Event[] {
  const idsIn = ({ name, attributes: { tool_calls: calls } }: Event): (string | undefined)[] =>
    name === ASSISTANT && Array.isArray(calls) ? calls.map((call: Json) => textIn(isObject(call) ? call.id : "")) : [];
  const notYetAsked = new Set(events.flatMap(idsIn));
  const early = new Map<string | undefined, Event[]>();
  return events.flatMap((event) => {
    const id = event.name === TOOL ? textIn(event.attributes.tool_call_id) : undefined;
    if (id !== undefined && notYetAsked.has(id)) {
      append(early, id, event);
      return [];
    }
    return [event, ...idsIn(event).flatMap((each) => (notYetAsked.delete(each) && early.get(each)) || [])];
  });
}
