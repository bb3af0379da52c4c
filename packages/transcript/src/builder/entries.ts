import type { StepSpan } from "../../../core/src/index.js";
import type { AttachmentMessage, TextMessage, ToolCall, ToolResult } from "../messages/message.js";
import type { SpanNode } from "../span-tree/trace-tree.js";
import type { RetrievalObservation } from "../spans/observation.js";

// What the builder knows of an agent's run before it writes the steps. A later span can still add to an entry, such as
// the result of a call. `position` counts the run's spans, and names the one that first showed the entry.

export interface Run {
  readonly entries: readonly Entry[];
  /** It has an agent's span or a tool call. Without either, it is only a tool that asks a model for some text. */
  readonly acts: boolean;
  readonly ranModel: boolean;
  /** The calls that were given a span when the run last read some. Undefined if others may have changed too. */
  readonly justRan: ReadonlySet<Call> | undefined;
  /** Why its steps don't show all that happened in the right order, if they don't. */
  readonly lost: string | undefined;
}

export interface Call {
  request: ToolCall;
  readonly position: number;
  /** The model span that first showed it, with the call as it stood there. */
  readonly requested?: { readonly span: StepSpan; readonly index: number | undefined; readonly call: ToolCall };
  /** The tool spans that record it. */
  readonly nodes: SpanNode[];
  /** No message has shown it, only tool spans. */
  onlyInSpans?: boolean;
  /** Its result, as a message showed it. */
  result?: ToolResult | undefined;
  /** What ran inside its tool. */
  inner?: Run;
  /** Which of the conversation's call steps it became, from 0. */
  index?: number;
}

export interface Turn {
  readonly kind: "turn";
  readonly position: number;
  readonly calls: Call[];
  /** Undefined for a turn that only later messages or its tool spans show. */
  node?: SpanNode | undefined;
  text?: string | undefined;
  /** It is the rest of the answer before it, which the model wrote after a tool that the provider ran. */
  readonly continues?: boolean;
  /** Its steps are written, so it can take no more calls. */
  closed?: boolean;
}

export interface Input {
  readonly kind: "input";
  readonly position: number;
  readonly span: StepSpan | undefined;
  readonly message: TextMessage | AttachmentMessage;
  /** It has the user's or the system's role, but a model or an agent's loop wrote it. */
  readonly relayed: boolean;
}

/** A result whose message doesn't show which call it answers. */
export interface LooseResult {
  readonly kind: "result";
  readonly position: number;
  readonly span: StepSpan | undefined;
  readonly result: ToolResult & { readonly id?: string | undefined };
}

export interface Retrieval extends RetrievalObservation {
  readonly position: number;
  readonly span: StepSpan;
}

export type Entry = Turn | Input | LooseResult | Retrieval;
