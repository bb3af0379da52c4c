import type { Span } from "@opentelemetry/api";
import { LRUCache } from "lru-cache";
import type { JudgedCall, Outcome } from "../../../core/src/index.js";
import { conversationIdOf } from "../../../transcript/src/index.js";
import type { Request } from "../request/request.js";
import type { edgesInto } from "../spans/links.js";
import type { ObservedConversation } from "./observed-conversation.js";
import { PendingRetrievals } from "./pending-retrievals.js";
import { type SdkSpan, viewOf } from "./sdk-span.js";

const MAX_OPEN_TRACES = 50_000;
const MAX_OPEN_SPANS_PER_TRACE = 2_000;

export interface OpenSpan {
  readonly span: SdkSpan;
  /** Start times mostly tie, so order comes from a counter. */
  readonly startedAt: number;
  readonly parent: OpenSpan | undefined;
  readonly request: Request | undefined;
  /** What of it is already in the graph. */
  entered?: Entered;
  /** How the call ended, where only a span of one of its phases says so. */
  outcome?: Outcome;
  ended?: true;
}

export interface Entered {
  readonly id: string;
  readonly conversation: ObservedConversation;
  readonly call?: JudgedCall;
  readonly edges?: ReturnType<typeof edgesInto>;
  /** An agent ran inside the call. */
  delegated?: boolean;
  /** It is a model's span, so the tool spans under it are its calls. */
  isTurn?: boolean;
}

export interface OpenTrace {
  readonly spans: Map<string, OpenSpan>;
  /** The tools that the gate itself judged in this trace. */
  readonly gatedTools: Set<unknown>;
  readonly retrievals: PendingRetrievals<OpenSpan>;
  conversationId?: string | undefined;
}

/** Other instrumentation's spans that have started and not ended, by trace. */
export class OpenTraces {
  /** Made on first use, since the cache allocates all its slots at once. */
  #traces: LRUCache<string, OpenTrace> | undefined;

  of(span: Span): OpenTrace | undefined {
    return this.#traces?.get(span.spanContext().traceId);
  }

  add(open: Pick<OpenSpan, "span" | "startedAt" | "request">): void {
    const { traceId, spanId } = open.span.spanContext();
    this.#traces ??= new LRUCache({ max: MAX_OPEN_TRACES });
    let trace = this.#traces.get(traceId);
    if (!trace) {
      trace = { spans: new Map(), gatedTools: new Set(), retrievals: new PendingRetrievals() };
      this.#traces.set(traceId, trace);
    }
    if (trace.spans.size >= MAX_OPEN_SPANS_PER_TRACE) return;
    trace.spans.set(spanId, { ...open, parent: trace.spans.get(open.span.parentSpanContext?.spanId ?? "") });
  }

  remove(trace: OpenTrace, open: OpenSpan): void {
    const { traceId, spanId } = open.span.spanContext();
    open.ended = true;
    trace.spans.delete(spanId);
    if (trace.spans.size === 0) this.#traces?.delete(traceId);
  }
}

/** Often only the root span has the id. */
export function conversationIdIn(trace: OpenTrace, open: OpenSpan): string {
  for (let at: OpenSpan | undefined = open; at && trace.conversationId === undefined; at = at.parent) {
    trace.conversationId = conversationIdOf(viewOf(at.span).attributes);
  }
  trace.conversationId ??= open.span.spanContext().traceId;
  return trace.conversationId;
}

/** The nearest first. */
export function ancestorsOf(open: OpenSpan): OpenSpan[] {
  const ancestors: OpenSpan[] = [];
  for (let at = open.parent; at; at = at.parent) ancestors.push(at);
  return ancestors;
}

export function isInside(open: OpenSpan, outer: OpenSpan): boolean {
  return ancestorsOf(open).includes(outer);
}

export function enclosingCall(open: OpenSpan): Entered | undefined {
  return ancestorsOf(open).find(({ entered, ended }) => entered?.call && !ended)?.entered;
}
