import type { Span } from "@opentelemetry/api";
import { ATTRIBUTE, type JudgedCall } from "../../../core/src/index.js";
import {
  type Observation,
  observeSpan,
  type RetrievalObservation,
  sameTool,
  type ToolObservation,
} from "../../../transcript/src/index.js";
import type { Request } from "../request/request.js";
import type { Settings } from "../settings/settings.js";
import { edgesInto } from "../spans/links.js";
import { ObservedStore } from "./observed-store.js";
import {
  ancestorsOf,
  conversationIdIn,
  type Entered,
  enclosingCall,
  isInside,
  type OpenSpan,
  type OpenTrace,
  OpenTraces,
} from "./open-traces.js";
import { recordVerdict } from "./record-verdict.js";
import { type SdkSpan, viewOf } from "./sdk-span.js";

type Happening = Exclude<Observation, { kind: "phase" | "retrieval" }>;

/** Builds graphs from other instrumentation's spans, and records on each tool span what the gate would have said. */
export class Observer {
  readonly #settings: Settings;
  readonly #store: ObservedStore;
  readonly #traces = new OpenTraces();
  #clock = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
    this.#store = new ObservedStore(settings);
  }

  started(span: SdkSpan, request: Request | undefined): void {
    if (span.attributes[ATTRIBUTE.segment] !== undefined) {
      this.#traces.of(span)?.gatedTools.add(span.attributes[ATTRIBUTE.toolName]);
      return;
    }
    // With the conversation's id, one search finds its spans from every instrumentation.
    const conversationId = span.attributes[ATTRIBUTE.conversationId] ?? request?.id;
    if (request) span.setAttributes({ [ATTRIBUTE.gated]: true, [ATTRIBUTE.conversationId]: conversationId });
    this.#traces.add({ span, startedAt: this.#clock++, request });
  }

  /** Only now are a span's attributes all there, and more can still be added. */
  ending(span: Span): void {
    const trace = this.#traces.of(span);
    const open = trace?.spans.get(span.spanContext().spanId);
    if (!trace || !open) return;
    try {
      const observation = observeSpan(viewOf(open.span));
      if (observation?.kind === "phase" && observation.outcome !== "ok" && open.parent)
        open.parent.outcome ??= observation.outcome;
      if (observation?.kind === "retrieval") noteRetrieval(trace, open, observation);
      if (observation?.kind === "tool") trace.retrievals.dropInside(open);
      if (observation?.kind === "tool" || observation?.kind === "model") this.#observe(trace, open, observation);
      if (trace.spans.size === 1) this.#keepRetrievals(trace, open);
    } finally {
      this.#traces.remove(trace, open);
    }
  }

  #observe(trace: OpenTrace, open: OpenSpan, observation: Happening): void {
    // The prompt and the turn may be on a span that is still open, and a slower sibling started first.
    for (const earlier of trace.spans.values()) {
      if (earlier === open) break;
      const soFar = earlier.entered ? undefined : observeSpan(viewOf(earlier.span));
      if (!soFar || soFar.kind === "phase" || soFar.kind === "retrieval") continue;
      const encloses = soFar.kind === "tool" && isInside(open, earlier);
      // It is the enclosing call again, which will be judged once it shows its arguments.
      if (encloses && !isSettled(soFar) && observation.kind === "tool" && sameTool(soFar.tool, observation.tool))
        return;
      if (encloses || isSettled(soFar)) this.#enter(trace, earlier, soFar);
    }
    const entered = open.entered ?? this.#enter(trace, open, observation);
    if (observation.kind === "model") entered.conversation.requested(observation);
    if (observation.kind === "tool" && entered.call) this.#finishCall(trace, open, observation, entered, entered.call);
    this.#store.keep(entered.id, entered.conversation);
  }

  #enter(trace: OpenTrace, open: OpenSpan, observation: Happening): Entered {
    const id = conversationIdIn(trace, open);
    const conversation = this.#store.open(id);
    const enclosing = enclosingCall(open);
    open.entered = { id, conversation };
    const acts = observation.kind !== "model" || Boolean(observation.calls?.length);
    for (const seen of trace.retrievals.take((tool) => acts && isInside(open, tool))) conversation.retrieved(seen);
    if (observation.kind !== "tool") {
      if (enclosing) enclosing.delegated = true;
      conversation.prompt(observation, open.span.spanContext().traceId, enclosing !== undefined);
      if (observation.kind === "model") {
        conversation.modelTurn();
        open.entered.isTurn = true;
      }
    } else if (!enclosing?.call || !sameTool(enclosing.call.event.tool, observation.tool) || enclosing.delegated) {
      // Otherwise it is the enclosing call again, as a second instrumentation or an MCP client saw it.
      const call = conversation.call(observation, (open.parent?.entered?.isTurn ? open.parent : open).startedAt);
      conversation.links.remember(call.event.seq, open.span.spanContext());
      open.entered = { id, conversation, call, edges: edgesInto(conversation.engine.log.graph, call.event) };
    }
    return open.entered;
  }

  #finishCall(trace: OpenTrace, open: OpenSpan, seen: ToolObservation, entered: Entered, call: JudgedCall): void {
    const { conversation, delegated } = entered;
    const outcome = open.outcome ?? seen.outcome;
    conversation.finish(call.event.seq, { outcome, content: seen.result, hearsay: delegated }, this.#clock++);
    if (trace.gatedTools.has(seen.tool) || open.request?.gatedTools.has(seen.tool)) return;
    recordVerdict(this.#settings, open, { entered, call, callId: seen.id, runs: outcome !== "stopped" });
  }

  /** What a trace retrieved last may be read in the conversation's next trace. */
  #keepRetrievals(trace: OpenTrace, last: OpenSpan): void {
    const left = trace.retrievals.take();
    if (left.length === 0) return;
    const id = conversationIdIn(trace, last);
    // With no id and no caller, nothing can follow.
    if (id === last.span.spanContext().traceId && !last.span.parentSpanContext) return;
    const conversation = this.#store.open(id);
    for (const seen of left) conversation.retrieved(seen);
    this.#store.keep(id, conversation);
  }
}

function noteRetrieval(trace: OpenTrace, open: OpenSpan, seen: RetrievalObservation): void {
  const ancestors = ancestorsOf(open);
  const kinds = ancestors.map(({ span }) => observeSpan(viewOf(span))?.kind);
  const owner = kinds.findIndex((kind) => kind === "tool" || kind === "agent");
  trace.retrievals.add(open, { seen, ancestors, tool: kinds[owner] === "tool" ? ancestors[owner] : undefined });
}

/** Whether an open span already shows what the graph needs of it. Some instrumentation fills it in at the end. */
function isSettled(observation: Happening): boolean {
  return observation.kind === "tool" ? observation.arguments !== undefined : observation.input !== undefined;
}
