import type { Outcome } from "../../../core/src/index.js";
import type { Captured, ToolCall } from "../messages/message.js";
import type { RetrievalObservation } from "../spans/observation.js";
import type { SpanNode } from "./trace-tree.js";

// One agent's run while it is being pieced together. `position` is the place, in the run's order, of the span that
// first showed the entry.

export interface Answer extends Captured {
  readonly outcome: Outcome;
  /** It may be another call's, so it gives no origin. */
  readonly shared?: boolean;
}

export interface Call {
  request: ToolCall;
  readonly position: number;
  readonly spans: SpanNode[];
  /** Its result, as a later model turn was sent it. */
  answer?: Answer | undefined;
}

export interface Turn {
  readonly kind: "turn";
  readonly position: number;
  calls: Call[];
  /** Undefined for a turn that only later messages or its tool spans show. */
  readonly span?: SpanNode | undefined;
}

export interface Input extends Captured {
  readonly kind: "input";
  readonly position: number;
  readonly role: "system" | "user" | "agent";
}

/** A result whose message doesn't show which call it answers. */
export interface LooseResult extends Answer {
  readonly kind: "result";
  readonly position: number;
  readonly id?: string | undefined;
}

export interface Retrieval extends RetrievalObservation {
  readonly position: number;
}

export type Entry = Turn | Input | LooseResult | Retrieval;
