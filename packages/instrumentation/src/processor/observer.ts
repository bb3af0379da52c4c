import type { Span } from "@opentelemetry/api";
import { ATTRIBUTE, labelsMatchedBy } from "../../../core/src/index.js";
import { type Activity, descendants, Histories, sameTool } from "../../../transcript/src/index.js";
import { shielded } from "../diagnostics/shielded.js";
import type { SettingsSource } from "../settings/settings.js";
import { decisionAttributes } from "../spans/decision-attributes.js";
import type { ObservedCall, ObservedConversation } from "./observed-conversation.js";
import { ObservedStore } from "./observed-store.js";
import { ancestorsOf, type GatedRequest, type OpenSpan, type OpenTrace, OpenTraces } from "./open-traces.js";
import type { SdkSpan } from "./sdk-span.js";
import { currentRecord, takeUnreadParts } from "./unread-parts.js";

/** Past this many ended spans, the builder reads them even if no verdict is due. */
const MAX_UNREAD = 200;

/** Gives other instrumentation's spans to the builder as they end, and reports what the gate would have said. */
export class Observer {
  readonly #gate: SettingsSource;
  readonly #store: ObservedStore;
  readonly #traces = new OpenTraces();
  #clock = 0n;

  constructor(gate: SettingsSource) {
    this.#gate = gate;
    this.#store = new ObservedStore(gate);
  }

  /** Says whether the gate itself made the span. If so, it only notes which tool the gate has judged in that trace. */
  takeOwn(span: SdkSpan): boolean {
    if (span.attributes[ATTRIBUTE.segment] === undefined) return span.attributes[ATTRIBUTE.answerSegment] !== undefined;
    this.#traces.get(span.spanContext().traceId)?.gatedTools.add(span.attributes[ATTRIBUTE.toolName]);
    return true;
  }

  /** For a span of other instrumentation. */
  started(span: SdkSpan, request: GatedRequest | undefined): void {
    if (request) span.setAttribute(ATTRIBUTE.gated, true);
    // With the conversation's id, one search finds its spans from every instrumentation.
    if (request && span.attributes[ATTRIBUTE.conversationId] === undefined)
      span.setAttribute(ATTRIBUTE.conversationId, request.id);
    this.#traces.add({ span, start: this.#now(), request });
  }

  /** Called just before a span ends, when it has all its own attributes and can still take the verdict's. */
  ending(span: Span): void {
    const removed = this.#traces.remove(span);
    if (removed) this.#ended(span, removed.trace, removed.open);
  }

  #ended(span: Span, trace: OpenTrace, open: OpenSpan): void {
    const now = this.#now();
    open.record = undefined;
    const { activity, link } = currentRecord(trace, open, now);
    // A tool server's span may link to the caller's span of the same call. Only the caller's gets the verdict.
    const callersTrace = link && this.#traces.get(link.traceId);
    const caller = link && callersTrace?.spans.get(link.spanId);
    const called = callersTrace && caller && currentRecord(callersTrace, caller, now).activity;
    if (activity?.call && isSameWork(activity, called)) return;

    if (activity) trace.unread.push(open);
    if (activity?.kind === "model" || activity?.kind === "agent")
      for (const above of ancestorsOf(open)) above.ranModel = true;
    // `spangate serve` must not count again a call of this answer that gets no span of its own.
    if (
      activity?.kind === "model" &&
      activity.calls?.length !== 0 &&
      !trace.gated &&
      this.#gate.settings.metrics.active
    )
      span.setAttribute(ATTRIBUTE.measured, true);
    const isOver = trace.spans.size === 0;
    if (isOver || trace.unread.length >= MAX_UNREAD || isVerdictDue(trace, open, now)) this.#read(trace, open, now);
  }

  #read(trace: OpenTrace, latest: OpenSpan, now: bigint): void {
    const isOver = trace.spans.size === 0;
    const conversations = new Map<string, ObservedConversation>();
    const open = (id: string, isContinued: boolean): ObservedConversation => {
      const conversation = conversations.get(id) ?? this.#store.open(id, isContinued || trace.conversationIds.has(id));
      if (trace.lostSpans) conversation.runner.engine.unseen.events = true;
      conversations.set(id, conversation);
      return conversation;
    };
    for (const part of takeUnreadParts(trace, latest, now, labelsMatchedBy(this.#gate.settings.plans))) {
      const isOnlyRetrieval = descendants(part.roots).every(({ activity }) => activity.kind === "retrieval");
      // Nothing can follow a search that has no conversation id and no caller, and such traces come in millions.
      if (isOver && isOnlyRetrieval && part.conversationId === undefined && !part.orphaned) continue;
      const id = this.#store.join(part);
      open(id, part.conversationId === undefined && id !== trace.id).read(part);
      trace.conversationIds.add(id);
    }
    // Each conversation has its own copy of the prompts, and a trace that never ends must not keep them all.
    if (trace.histories.isMostlyStale) trace.histories = new Histories();
    if (isOver) for (const id of trace.conversationIds) open(id, true).judge("asked");
    for (const [id, conversation] of conversations) {
      this.#store.keep(id, conversation);
      this.#recordVerdict(trace, latest, id, conversation);
      for (const answer of conversation.takeAnswers())
        if (!trace.gated) this.#gate.settings.metrics.answered({ ...answer, enforced: false });
      for (const call of conversation.takeCallsWithoutSpan(isOver ? trace.id : undefined)) {
        if (!trace.gated && !trace.gatedTools.has(call.step.tool)) this.#report(id, call, call.outcome !== "stopped");
      }
    }
  }

  /** Puts what the gate would have said on a tool's span. */
  #recordVerdict(trace: OpenTrace, open: OpenSpan, id: string, conversation: ObservedConversation): void {
    const { span, request, record } = open;
    const { call, runs = true } = conversation.callIn(span.spanContext()) ?? {};
    const tool = record?.activity?.call?.tool;
    if (!call || tool === undefined) return;
    const { decision, findings, reads, event } = call.judged;
    conversation.links.remember(event.seq, span.spanContext());
    if (trace.gatedTools.has(tool) || request?.gatedTools.has(tool)) {
      call.reportedAsRunning = runs;
      return;
    }
    span.setAttributes({
      ...decisionAttributes({ ...decision, enforced: false }, findings),
      [ATTRIBUTE.policyHash]: conversation.policy.hash,
      ...(request && { [ATTRIBUTE.gated]: false }),
      ...(this.#gate.settings.metrics.active && { [ATTRIBUTE.measured]: true }),
    });
    span.addLinks(conversation.links.ofCall(call.edges, reads));
    this.#report(id, call, runs);
  }

  /** A call is counted once. The host hears of it again only if it was held back, as for an approval, and now runs. */
  #report(conversationId: string, call: ObservedCall, runs: boolean): void {
    const { metrics, onDecision, policy } = this.#gate.settings;
    const { reportedAsRunning, judged, step } = call;
    if (reportedAsRunning === runs) return;
    call.reportedAsRunning = runs;
    const decision = { ...judged.decision, enforced: false };
    if (reportedAsRunning === undefined) metrics.decided(decision, policy);
    shielded("onDecision", () => onDecision?.({ ...decision, conversationId, callId: step.id, runs }));
  }

  /** The spans' own times often tie, and their order matters, so this never gives the same time twice. */
  #now(): bigint {
    const now = BigInt(Date.now()) * 1_000_000n;
    this.#clock = now > this.#clock ? now : this.#clock + 1n;
    return this.#clock;
  }
}

/**
 * Whether to judge now. That is when a model's or a tool's span ends, unless an open span above records the same work.
 */
function isVerdictDue(trace: OpenTrace, open: OpenSpan, now: bigint): boolean {
  const activity = open.record?.activity;
  if (activity?.kind !== "tool" && activity?.kind !== "model") return false;
  for (const above of ancestorsOf(open)) {
    const outer = currentRecord(trace, above, now).activity;
    if (outer) return above.ended || above.ranTool || !isSameWork(activity, outer);
  }
  return true;
}

function isSameWork(inner: Activity, outer: Activity | undefined): boolean {
  return inner.call && outer?.call ? sameTool(inner.call.tool, outer.call.tool) : inner.kind === outer?.kind;
}
