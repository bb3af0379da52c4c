import type { Json } from "../content/json.js";
import type { Outcome } from "../graph/events.js";

// Undefined content means that the span didn't capture it, or that it was cut off. Null means that there was none.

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
}

export type Message =
  | { readonly role: "system" | "user"; readonly content?: Json | undefined }
  | { readonly role: "assistant"; readonly calls: readonly RequestedCall[] }
  | {
      readonly role: "tool";
      readonly id?: string | undefined;
      readonly tool?: string | undefined;
      readonly outcome: Outcome;
      readonly content?: Json | undefined;
    };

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
  readonly definition?: ToolDefinition | undefined;
}

export interface ModelObservation {
  readonly kind: "model";
  readonly model?: string | undefined;
  /** What the model was sent, which usually repeats the history. */
  readonly input?: readonly Message[] | undefined;
  /** What it asked for. Undefined when its output wasn't captured. */
  readonly calls?: readonly RequestedCall[] | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
}

export interface AgentObservation {
  readonly kind: "agent";
  readonly agent?: string | undefined;
  readonly input?: readonly Message[] | undefined;
  readonly definitions?: readonly ToolDefinition[] | undefined;
}

/** What one span of other instrumentation says happened. */
export type Observation = ToolObservation | ModelObservation | AgentObservation;
