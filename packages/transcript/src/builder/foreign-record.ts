import type { Outcome } from "../../../core/src/index.js";
import type { ToolCall } from "../messages/message.js";
import type { findConversationId } from "../spans/conversation-id.js";
import type {
  Observation,
  RetrievalObservation,
  SpanView,
  ToolDefinition,
  ToolObservation,
} from "../spans/observation.js";
import { observeSpan } from "../spans/observe-span.js";
import type { Histories, History } from "./histories.js";
import { keyOfJson } from "./same-json.js";

/** As much of another instrumentation's span as its conversation needs. */
export interface ForeignSpan extends SpanView {
  readonly spanId: string;
  readonly parentSpanId: string | undefined;
  readonly start: bigint;
  readonly end: bigint;
  readonly droppedAttributes: number;
  readonly file: string;
  readonly service: string | undefined;
  readonly conversation: ReturnType<typeof findConversationId>;
}

/** What is kept of any span: enough to find its descendants' place and conversation. */
export interface ForeignRecord extends Pick<ForeignSpan, "parentSpanId" | "start" | "end" | "conversation"> {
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
  readonly calls?: readonly ToolCall[] | undefined;
  readonly callsCut?: boolean | undefined;
  /** A key for the text that the model wrote. */
  readonly answer?: string | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
  readonly call?: ToolObservation | undefined;
  readonly retrieval?: RetrievalObservation | undefined;
  readonly outcome?: Outcome | undefined;
}

export function activityOf(span: ForeignSpan, histories: Histories): Activity | undefined {
  const seen = observeSpan(span);
  if (!seen) return undefined;
  const model = seen.kind === "model" ? seen : undefined;
  const tool = seen.kind === "tool" ? seen : undefined;
  const prompted = seen.kind === "agent" ? seen : model;
  const definitions = tool?.definition ? [tool.definition] : prompted?.definitions;
  // One shape for every kind keeps all the code that reads them fast.
  return {
    kind: seen.kind,
    file: span.file,
    service: span.service,
    recorder: `${span.service} ${span.scope} ${span.name}`,
    droppedAttributes: span.droppedAttributes > 0,
    name: seen.kind === "agent" ? seen.agent : model?.model,
    history: prompted?.input && histories.add(prompted.input),
    historyCut: model?.inputCut,
    calls: model?.calls,
    callsCut: model?.outputCut,
    answer: model?.answer && answerKey(model.answer),
    definitions: definitions && histories.definitions(definitions),
    call: tool?.definition ? { ...tool, definition: undefined } : tool,
    retrieval: seen.kind === "retrieval" ? seen : undefined,
    outcome: seen.kind === "phase" ? seen.outcome : undefined,
  };
}

export function answerKey(text: string): string {
  return keyOfJson(text.trim());
}
