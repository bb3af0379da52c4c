import type { Json } from "../content/json.js";
import type { Outcome } from "../graph/events.js";

// Undefined content means that the span didn't capture it, or that it was cut off. Null means that there was none.
// A `partial` field then holds what is left of it: whole values and words only, good for finding identifiers.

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

export interface RequestedCall {
  readonly tool: string;
  readonly id?: string | undefined;
  readonly arguments?: Json | undefined;
  readonly partialArguments?: Json | undefined;
}

export interface Captured {
  readonly content?: Json | undefined;
  readonly partial?: Json | undefined;
}

export type Message =
  | ({ readonly role: "system" | "user" } & Captured)
  | { readonly role: "assistant"; readonly calls: readonly RequestedCall[] }
  | ({
      readonly role: "tool";
      readonly id?: string | undefined;
      readonly tool?: string | undefined;
      readonly outcome: Outcome;
    } & Captured);

/** A tool as it was offered to the model. */
export interface ToolDefinition {
  readonly name: string;
  readonly description?: string | undefined;
  /** The JSON Schema of its arguments. */
  readonly schema?: Json | undefined;
}

export interface ToolObservation extends RequestedCall {
  readonly kind: "tool";
  readonly outcome: Outcome;
  readonly result?: Json | undefined;
  readonly partialResult?: Json | undefined;
  readonly definition?: ToolDefinition | undefined;
}

export interface ModelObservation {
  readonly kind: "model";
  readonly model?: string | undefined;
  /** What the model was sent, which usually repeats the history. */
  readonly input?: readonly Message[] | undefined;
  /** What it asked for. Undefined when its output wasn't captured. */
  readonly calls?: readonly RequestedCall[] | undefined;
  /** The text that it wrote. */
  readonly answer?: string | undefined;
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
