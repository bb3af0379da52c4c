import type { Json, Outcome } from "../../../core/src/index.js";

import type { Captured, Message, ResultMark, ToolCall } from "../messages/message.js";

export type SpanAttributes = Readonly<Record<string, Json | undefined>>;

/** As much of a span, stored or live, as a dialect reads. */
export interface SpanView {
  readonly name: string;
  readonly attributes: SpanAttributes;
  readonly events: readonly { readonly name: string; readonly attributes: SpanAttributes }[];
  readonly scope: string | undefined;
  readonly failed: boolean;
  readonly statusMessage: string | undefined;
}

/** A tool as it was offered to the model. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string | undefined;
  /** The JSON Schema of its arguments. */
  readonly schema?: Json | undefined;
  /** What an MCP server says of its tool. A server can lie, so they are a reason to be stricter and never to relax. */
  readonly annotations?: {
    readonly readOnlyHint?: boolean;
    readonly destructiveHint?: boolean;
    readonly openWorldHint?: boolean;
  };
}

export interface ToolObservation extends ToolCall {
  readonly kind: "tool";
  readonly outcome: Outcome;
  readonly result?: Json | undefined;
  readonly partialResult?: Json | undefined;
  readonly mark?: ResultMark | undefined;
  readonly definition?: ToolDefinition | undefined;
}

export interface ModelObservation {
  readonly kind: "model";
  readonly model?: string | undefined;
  /** What the model was sent, which usually repeats the history. */
  readonly input?: readonly Message[] | undefined;
  /** What it asked for. Undefined when its output wasn't captured. */
  readonly calls?: readonly ToolCall[] | undefined;
  /** The text that it wrote. */
  readonly answer?: string | undefined;
  /** What it read or wrote while it answered that is neither text nor a call, such as a part of an unknown kind. */
  readonly sources?: readonly Message[] | undefined;
  /** A length limit cut off the end of `input`, or of `calls`. */
  readonly inputCut?: boolean | undefined;
  readonly outputCut?: boolean | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
}

export interface AgentObservation {
  readonly kind: "agent";
  readonly agent?: string | undefined;
  readonly input?: readonly Message[] | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
  /** Its input is the whole trace's history, which counts only if no model span of the trace shows a prompt. */
  readonly standsIn?: boolean;
}

/** A phase of the tool span above it, which says how that call ended. It is no call of its own. */
export interface PhaseObservation {
  readonly kind: "phase";
  readonly outcome: Outcome;
}

/** Documents that were fetched for a prompt. Anyone may have written them. */
export interface RetrievalObservation extends Captured {
  readonly kind: "retrieval";
  /** The name of the input that it becomes. */
  readonly name: string;
}

/** What one span of other instrumentation says happened. */
export type Observation =
  ToolObservation | ModelObservation | AgentObservation | PhaseObservation | RetrievalObservation;

/** Reads the spans of one convention, and gives undefined for any other. */
export type Dialect = (span: SpanView) => Observation | undefined;
