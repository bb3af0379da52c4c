import { ATTRIBUTE, mayHoldLink, type Outcome, type StepSpan } from "../../../core/src/index.js";
import { keyOfJson } from "../matching/same-json.js";
import type { ToolCall } from "../messages/message.js";
import type { Labels } from "../spans/attribute-labels.js";
import { type findConversationId, responseIdOf } from "../spans/conversation-id.js";
import type {
  Observation,
  RetrievalObservation,
  SpanAttributes,
  SpanView,
  ToolDefinition,
  ToolObservation,
} from "../spans/observation.js";
import { observeSpan } from "../spans/observe-span.js";
import type { Histories, History } from "./histories.js";

/** How much of a model's answer is kept, to find it in a later prompt. */
export const KEPT_ANSWER_CHARACTERS = 4000;

/** As much of another instrumentation's span as its conversation needs. Times are nanoseconds since 1970. */
export interface ForeignSpan extends SpanView {
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly start: bigint;
  readonly end: bigint;
  readonly droppedAttributes: number;
  /** Each message of its prompt came in a log record of its own, and any of those may have been lost. */
  readonly promptInLogs?: boolean;
  readonly file: string;
  readonly service: string | undefined;
  readonly conversation: ReturnType<typeof findConversationId>;
  readonly link: SpanLink | undefined;
  /** Those of its attributes, and of its resource's, that are wanted as labels. */
  readonly labels?: Labels | undefined;
}

export type SpanLink = Pick<StepSpan, "traceId" | "spanId">;

/** The first link to another trace. Those that spangate adds show where a value came from, and are left out. */
export function callerLinkIn(
  traceId: string,
  links: readonly (SpanLink & { readonly attributes: SpanAttributes })[],
): SpanLink | undefined {
  const link = links.find((each) => each.traceId !== traceId && each.attributes[ATTRIBUTE.edge] === undefined);
  return link && { traceId: link.traceId, spanId: link.spanId };
}

/** What is kept of any span: enough to find the place and the conversation of the spans under it. */
export interface SpanRecord
  extends Pick<ForeignSpan, "parentSpanId" | "start" | "end" | "conversation" | "link" | "labels"> {
  readonly activity: Activity | undefined;
}

/** What an agent, model, tool or retrieval span says. Each kind fills in its own fields. */
export interface Activity {
  readonly kind: Observation["kind"];
  /** Its span, and the others that were found to record the same thing. */
  readonly spans: readonly [StepSpan, ...StepSpan[]];
  readonly file: string;
  readonly service: string | undefined;
  /** Tells one instrumentation's spans from another's. */
  readonly recorder: string;
  readonly droppedAttributes: boolean;
  /** The agent's or the model's name. */
  readonly name?: string | undefined;
  readonly history?: History | undefined;
  readonly promptInLogs?: boolean | undefined;
  readonly historyCut?: boolean | undefined;
  readonly calls?: readonly ToolCall[] | undefined;
  readonly callsCut?: boolean | undefined;
  /** A key for the text that the model wrote. */
  readonly answer?: string | undefined;
  /** That text itself, if it may hold a link. */
  readonly answerText?: string | undefined;
  /** The start of that text, to find it in a later prompt. */
  readonly answerStart?: string | undefined;
  /** The id under which the provider keeps that answer, so that a later request can continue from it. */
  readonly responseId?: string | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
  readonly call?: ToolObservation | undefined;
  readonly retrieval?: RetrievalObservation | undefined;
  readonly outcome?: Outcome | undefined;
  /** Its history counts only if no model span of the trace shows a prompt. */
  readonly standsIn?: boolean | undefined;
  /** Its span hasn't ended, so the builder will be given it again. */
  readonly running?: boolean;
  /** A model ran inside it, in spans that the builder was given earlier. */
  readonly ranModel?: boolean | undefined;
}

export function recordOf(traceId: string, span: ForeignSpan, histories: Histories, isRead = true): SpanRecord {
  const { parentSpanId, start, end, conversation, link, labels } = span;
  const activity = isRead ? activityOf(traceId, span, histories) : undefined;
  return { parentSpanId, start, end, conversation, link, labels, activity };
}

function activityOf(traceId: string, span: ForeignSpan, histories: Histories): Activity | undefined {
  const seen = observeSpan(span);
  if (!seen) return undefined;
  const model = seen.kind === "model" ? seen : undefined;
  const tool = seen.kind === "tool" ? seen : undefined;
  const prompted = seen.kind === "agent" ? seen : model;
  const definitions = tool?.definition ? [tool.definition] : prompted?.definitions;
  // What a model read while it answered came before its calls, as its prompt did.
  const input = model?.sources?.length ? [...(model.input ?? []), ...model.sources] : prompted?.input;
  // Every kind gets the same fields in the same order, because V8 reads objects of one shape much faster.
  return {
    kind: seen.kind,
    spans: [{ traceId, spanId: span.spanId, time: Number(span.start / 1_000_000n) }],
    file: span.file,
    service: span.service,
    recorder: `${span.service} ${span.scope} ${span.name}`,
    droppedAttributes: span.droppedAttributes > 0,
    name: seen.kind === "agent" ? seen.agent : model?.model,
    history: input && histories.add(input),
    promptInLogs: span.promptInLogs,
    historyCut: model?.inputCut,
    calls: model?.calls,
    callsCut: model?.outputCut,
    answer: model?.answer && answerKey(model.answer),
    answerText: model?.answer && mayHoldLink(model.answer) ? model.answer : undefined,
    answerStart: model?.answer?.slice(0, KEPT_ANSWER_CHARACTERS),
    responseId: model && responseIdOf(span.attributes),
    definitions: definitions && histories.definitions(definitions),
    call: tool?.definition ? { ...tool, definition: undefined } : tool,
    retrieval: seen.kind === "retrieval" ? seen : undefined,
    standsIn: seen.kind === "agent" ? seen.standsIn : undefined,
    outcome: seen.kind === "phase" ? seen.outcome : undefined,
  };
}

export function answerKey(text: string): string {
  return keyOfJson(text.trim());
}

/** A span's id is unique only in its trace, and exports with short ids do repeat them. */
export function spanKey({ traceId, spanId }: SpanLink): string {
  return `${traceId} ${spanId}`;
}
