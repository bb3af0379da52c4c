import {
  digest,
  findConversationId,
  type Observation,
  type Outcome,
  observeSpan,
  type RequestedCall,
  type RetrievalObservation,
  type ToolDefinition,
  type ToolObservation,
} from "../../../core/src/index.js";
import { textIn } from "../own-spans/own-record.js";
import type { Span } from "../spans/span.js";
import type { Histories, History } from "./histories.js";

/** What is kept of any span: enough to find its descendants' place and conversation. */
export interface ForeignRecord {
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly start: bigint;
  readonly end: bigint;
  readonly conversation: { readonly id: string; readonly rank: number } | undefined;
  readonly activity: Activity | undefined;
}

/** What an agent, model, tool or retrieval span says. Each kind fills in its own fields. */
export interface Activity {
  readonly kind: Observation["kind"];
  readonly file: string;
  readonly service: string | undefined;
  /** Tells one instrumentation's spans from another's. */
  readonly recorder: string;
  readonly droppedAttributes: boolean;
  /** The agent's or the model's name. */
  readonly name?: string | undefined;
  readonly history?: History | undefined;
  readonly historyCut?: boolean | undefined;
  readonly calls?: readonly RequestedCall[] | undefined;
  readonly callsCut?: boolean | undefined;
  /** The digest of the text that the model wrote. */
  readonly answer?: string | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
  readonly call?: ToolObservation | undefined;
  readonly retrieval?: RetrievalObservation | undefined;
  readonly outcome?: Outcome | undefined;
}

export function placeOf(span: Span, conversationKeys: readonly string[]): ForeignRecord {
  const { spanId, parentSpanId, start, end, attributes, resource } = span;
  const conversation =
    findConversationId(attributes, conversationKeys) ?? findConversationId(resource, conversationKeys);
  return { spanId, parentSpanId, start, end, conversation, activity: undefined };
}

export function activityOf(span: Span, histories: Histories): Activity | undefined {
  const seen = observeSpan(span);
  if (!seen) return undefined;
  const service = textIn(span.resource["service.name"]);
  const recorder = `${service} ${span.scope} ${span.name}`;
  const common = { kind: seen.kind, file: span.file, service, recorder, droppedAttributes: span.droppedAttributes > 0 };
  if (seen.kind === "phase") return { ...common, outcome: seen.outcome };
  if (seen.kind === "retrieval") return { ...common, retrieval: seen };
  if (seen.kind === "tool") {
    const { definition, ...call } = seen;
    return { ...common, call, definitions: definition && histories.definitions([definition]) };
  }
  const history = seen.input && histories.add(seen.input);
  const definitions = seen.definitions && histories.definitions(seen.definitions);
  if (seen.kind === "agent") return { ...common, name: seen.agent, history, definitions };
  const { model: name, calls, inputCut: historyCut, outputCut: callsCut } = seen;
  return {
    ...common,
    name,
    history,
    historyCut,
    calls,
    callsCut,
    definitions,
    answer: seen.answer && answerKey(seen.answer),
  };
}

export function answerKey(text: string): string {
  return digest(text.trim(), 16);
}
