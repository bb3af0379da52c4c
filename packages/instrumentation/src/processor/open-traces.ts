import type { Span } from "@opentelemetry/api";
import { LRUCache } from "lru-cache";
import { Histories, type SpanRecord } from "../../../transcript/src/index.js";
import type { SdkSpan } from "./sdk-span.js";

const MAX_OPEN_TRACES = 50_000;
const MAX_OPEN_SPANS_PER_TRACE = 2_000;
/** Work that always starts its successor before it ends makes a chain of spans with no end. */
const MAX_ANCESTORS = 200;

/** The request of the gate's own that a span started in. */
export interface GatedRequest {
  readonly id: string;
  /** The tools that the gate judged in it. */
  readonly gatedTools: ReadonlySet<string>;
}

export interface OpenSpan {
  readonly span: SdkSpan;
  readonly start: bigint;
  readonly parent: OpenSpan | undefined;
  readonly request: GatedRequest | undefined;
  /** What it says, once it has ended or shows all that a verdict needs of it. */
  record?: SpanRecord | undefined;
  /** A model's span has ended inside it. */
  ranModel?: true;
  /** It is a model's span, and the builder has read it together with a tool that ran inside it. */
  ranTool?: true;
  ended?: true;
}

export interface OpenTrace {
  readonly id: string;
  /** Those that haven't ended, in the order that they started. */
  readonly spans: Map<string, OpenSpan>;
  /** The agent, model, tool and retrieval spans that have ended since the builder last read this trace. */
  readonly unread: OpenSpan[];
  histories: Histories;
  /** The tools that the gate itself judged in this trace. */
  readonly gatedTools: Set<unknown>;
  /** Some of it ran in a request of the gate's own. */
  gated?: true;
  /** It had too many spans open at once, so some were never read. */
  lostSpans?: true;
  /** The conversations that its spans are in, and the rank of the attribute that names them. */
  readonly conversationIds: Set<string>;
  idRank?: number;
}

/** Other instrumentation's spans that have started and not ended, by trace. */
export class OpenTraces {
  /** Made on first use, since the cache allocates all its slots at once. */
  #traces: LRUCache<string, OpenTrace> | undefined;

  get(traceId: string): OpenTrace | undefined {
    return this.#traces?.get(traceId);
  }

  add(open: Omit<OpenSpan, "parent">): void {
    const { traceId: id, spanId } = open.span.spanContext();
    this.#traces ??= new LRUCache({ max: MAX_OPEN_TRACES });
    let trace = this.#traces.get(id);
    if (!trace) {
      const histories = new Histories();
      trace = { id, spans: new Map(), unread: [], histories, gatedTools: new Set(), conversationIds: new Set() };
      this.#traces.set(id, trace);
    }
    if (open.request) trace.gated = true;
    if (trace.spans.size >= MAX_OPEN_SPANS_PER_TRACE) trace.lostSpans = true;
    else trace.spans.set(spanId, { ...open, parent: trace.spans.get(open.span.parentSpanContext?.spanId ?? "") });
  }

  remove(span: Span): { trace: OpenTrace; open: OpenSpan } | undefined {
    const { traceId, spanId } = span.spanContext();
    const trace = this.get(traceId);
    const open = trace?.spans.get(spanId);
    if (!trace || !open) return undefined;
    open.ended = true;
    trace.spans.delete(spanId);
    if (trace.spans.size === 0) this.#traces?.delete(traceId);
    return { trace, open };
  }
}

/** The nearest first. */
export function ancestorsOf(open: OpenSpan): OpenSpan[] {
  const ancestors: OpenSpan[] = [];
  for (let at = open.parent; at && ancestors.length < MAX_ANCESTORS; at = at.parent) ancestors.push(at);
  return ancestors;
}
