import type { ToolCall } from "../messages/message.js";
import type { SpanNode } from "./trace-tree.js";

/** The share of one trace in one conversation. */
export interface Part {
  readonly traceId: string;
  readonly conversationId: string | undefined;
  readonly start: bigint;
  readonly end: bigint;
  /** It is a single span, alone in its trace. */
  readonly lone: boolean;
  readonly orphaned: boolean;
  /** The calls that spangate recorded in the trace, if it recorded a request there. */
  readonly ownCalls: readonly ToolCall[] | undefined;
  readonly roots: readonly SpanNode[];
}
