import type { Span } from "@opentelemetry/api";
import { LRUCache } from "lru-cache";
import {
  ATTRIBUTE,
  conversationIdOf,
  type JudgedCall,
  type Observation,
  type Outcome,
  observeSpan,
  type RetrievalObservation,
  sameTool,
  type ToolObservation,
} from "../../../core/src/index.js";
import type { Request } from "../request.js";
import type { Settings } from "../settings.js";
import { shielded } from "../shielded.js";
import { decisionAttributes } from "../spans/decision-attributes.js";
import { edgesInto } from "../spans/links.js";
import { ForgottenIds } from "../state/forgotten-ids.js";
import { ObservedConversation } from "./observed-conversation.js";
import { PendingRetrievals } from "./pending-retrievals.js";
import { type SdkSpan, viewOf } from "./sdk-span.js";

const MAX_OPEN_TRACES = 50_000;
const MAX_OPEN_SPANS_PER_TRACE = 2_000;
const MAX_WEIGHT = 128_000_000;

type Happening = Exclude<Observation, { kind: "phase" | "retrieval" }>;

interface OpenSpan {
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

interface Entered {
  readonly id: string;
  readonly conversation: ObservedConversation;
  readonly call?: JudgedCall;
  readonly edges?: ReturnType<typeof edgesInto>;
  /** An agent ran inside the call. */
  delegated?: boolean;
  /** It is a model's span, so the tool spans under it are its calls. */
  isTurn?: boolean;
}

interface OpenTrace {
  readonly spans: Map<string, OpenSpan>;
  /** The tools that the gate itself judged in this trace. */
  readonly gatedTools: Set<unknown>;
  readonly retrievals: PendingRetrievals<OpenSpan>;
  conversationId?: string | undefined;
}

/** Builds graphs from other instrumentation's spans, and records on each tool span what the gate would have said. */
export class Observer {
  readonly #settings: Settings;
  readonly #forgotten = new ForgottenIds();
  #traces: LRUCache<string, OpenTrace> | undefined;
  #conversations: LRUCache<string, ObservedConversation> | undefined;
  #clock = 0;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  started(span: SdkSpan, request: Request | undefined): void {
    const { traceId, spanId } = span.spanContext();
    this.#traces ??= new LRUCache({ max: MAX_OPEN_TRACES });
    let trace = this.#traces.get(traceId);
    if (span.attributes[ATTRIBUTE.segment] !== undefined) {
      trace?.gatedTools.add(span.attributes[ATTRIBUTE.toolName]);
      return;
    }
    // With the conversation's id, one search finds its spans from every instrumentation.
    const conversationId = span.attributes[ATTRIBUTE.conversationId] ?? request?.id;
    if (request) span.setAttributes({ [ATTRIBUTE.gated]: true, [ATTRIBUTE.conversationId]: conversationId });
    if (!trace) {
      trace = { spans: new Map(), gatedTools: new Set(), retrievals: new PendingRetrievals() };
      this.#traces.set(traceId, trace);
    }
    if (trace.spans.size >= MAX_OPEN_SPANS_PER_TRACE) return;
    const parent = trace.spans.get(span.parentSpanContext?.spanId ?? "");
    trace.spans.set(spanId, { span, startedAt: this.#clock++, parent, request });
  }

  /** Only now are a span's attributes all there, and more can still be added. */
  ending(span: Span): void {
    const { traceId, spanId } = span.spanContext();
    const trace = this.#traces?.get(traceId);
    const open = trace?.spans.get(spanId);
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
      open.ended = true;
      trace.spans.delete(spanId);
      if (trace.spans.size === 0) this.#traces?.delete(traceId);
    }
  }

  #observe(trace: OpenTrace, open: OpenSpan, observation: Happening): void {
    // The prompt and the turn may be on a span that is still open, and a slower sibling started first.
    for (const earlier of trace.spans.values()) {
      if (earlier === open) break;
      const sofar = earlier.entered ? undefined : observeSpan(viewOf(earlier.span));
      if (!sofar || sofar.kind === "phase" || sofar.kind === "retrieval") continue;
      const encloses = sofar.kind === "tool" && isInside(open, earlier);
      // It is the enclosing call again, which will be judged once it shows its arguments.
      if (encloses && !isSettled(sofar) && observation.kind === "tool" && sameTool(sofar.tool, observation.tool))
        return;
      if (encloses || isSettled(sofar)) this.#enter(trace, earlier, sofar);
    }
    const entered = open.entered ?? this.#enter(trace, open, observation);
    if (observation.kind === "model") entered.conversation.requested(observation);
    if (observation.kind === "tool" && entered.call) this.#finishCall(trace, open, observation, entered, entered.call);
    this.#keep(entered);
  }

  #enter(trace: OpenTrace, open: OpenSpan, observation: Happening): Entered {
    const id = this.#conversationIdOf(trace, open);
    const conversation = this.#conversationOf(id);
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
      open.entered = { id, conversation, call, edges: edgesInto(conversation.engine.transcript.graph, call.event) };
    }
    return open.entered;
  }

  #finishCall(trace: OpenTrace, open: OpenSpan, seen: ToolObservation, entered: Entered, call: JudgedCall): void {
    const { span, request } = open;
    const { id, conversation, edges = [], delegated } = entered;
    const outcome = open.outcome ?? seen.outcome;
    conversation.finish(call.event.seq, { outcome, content: seen.result, hearsay: delegated }, this.#clock++);
    if (trace.gatedTools.has(seen.tool) || request?.gatedTools.has(seen.tool)) return;

    const decision = { ...call.decision, enforced: false };
    span.setAttributes({
      ...decisionAttributes(decision, call.findings),
      [ATTRIBUTE.policyHash]: this.#settings.policy.hash,
      ...(request && { [ATTRIBUTE.gated]: false }),
    });
    span.addLinks(
      conversation.links.toLinks([
        ...edges,
        ...conversation.engine.transcript.graph.keyedEdges({ kind: "result", reads: call.reads }),
      ]),
    );
    this.#settings.metrics.decided(decision);
    if (this.#settings.metrics.active) span.setAttribute(ATTRIBUTE.measured, true);
    const reported = { ...decision, conversationId: id, callId: seen.id, runs: outcome !== "stopped" };
    shielded("onDecision", () => this.#settings.onDecision?.(reported));
  }

  /** What a trace retrieved last may be read in the conversation's next trace. */
  #keepRetrievals(trace: OpenTrace, last: OpenSpan): void {
    const left = trace.retrievals.take();
    if (left.length === 0) return;
    const id = this.#conversationIdOf(trace, last);
    // With no id and no caller, nothing can follow.
    if (id === last.span.spanContext().traceId && !last.span.parentSpanContext) return;
    const conversation = this.#conversationOf(id);
    for (const seen of left) conversation.retrieved(seen);
    this.#keep({ id, conversation });
  }

  /** Often only the root span has the id. */
  #conversationIdOf(trace: OpenTrace, open: OpenSpan): string {
    for (let at: OpenSpan | undefined = open; at && trace.conversationId === undefined; at = at.parent) {
      trace.conversationId = conversationIdOf(viewOf(at.span).attributes);
    }
    trace.conversationId ??= open.span.spanContext().traceId;
    return trace.conversationId;
  }

  #conversationOf(id: string): ObservedConversation {
    const known = this.#conversations?.get(id);
    if (known) return known;
    const conversation = new ObservedConversation(this.#settings.policy, this.#settings.hashSecret);
    if (this.#forgotten.wasAdded(id)) conversation.engine.blindness.missesEvents = true;
    this.#keep({ id, conversation });
    return conversation;
  }

  #keep({ id, conversation }: Entered): void {
    this.#conversations ??= new LRUCache({
      max: this.#settings.maxIdleConversations,
      maxSize: MAX_WEIGHT,
      // A trace's id stands for a conversation that had none, and those come in millions.
      dispose: (_, evicted, reason) =>
        reason === "evict" && !/^[\da-f]{32}$/.test(evicted) && this.#forgotten.add(evicted),
    });
    // The cache weighs an entry only when it is new.
    this.#conversations.delete(id);
    this.#conversations.set(id, conversation, { size: conversation.weight + conversation.engine.indexWeight });
    if (!this.#conversations.has(id)) this.#forgotten.add(id);
  }
}

function noteRetrieval(trace: OpenTrace, open: OpenSpan, seen: RetrievalObservation): void {
  const ancestors: OpenSpan[] = [];
  for (let at = open.parent; at; at = at.parent) ancestors.push(at);
  const kinds = ancestors.map(({ span }) => observeSpan(viewOf(span))?.kind);
  const owner = kinds.findIndex((kind) => kind === "tool" || kind === "agent");
  trace.retrievals.add(open, { seen, ancestors, tool: kinds[owner] === "tool" ? ancestors[owner] : undefined });
}

/** Whether an open span already shows what the graph needs of it. Some instrumentation fills it in at the end. */
function isSettled(observation: Happening): boolean {
  return observation.kind === "tool" ? observation.arguments !== undefined : observation.input !== undefined;
}

function isInside(open: OpenSpan, outer: OpenSpan): boolean {
  for (let at = open.parent; at; at = at.parent) if (at === outer) return true;
  return false;
}

function enclosingCall(open: OpenSpan): Entered | undefined {
  for (let at = open.parent; at; at = at.parent) if (at.entered?.call && !at.ended) return at.entered;
  return undefined;
}
