import type { Attributes, Span } from "@opentelemetry/api";
import {
  type AnswerDecision,
  ATTRIBUTE,
  type Content,
  type ConversationEvent,
  type Decision,
  type Engine,
  type EventGraph,
  type InputEvent,
  type InputSpec,
  type JudgedCall,
  type ModelEvent,
  type ResultEvent,
  type ResultSpec,
  readContent,
  SPAN_SCHEMA,
} from "../../../core/src/index.js";
import { shielded } from "../diagnostics/shielded.js";
import type { Approval } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import { answerAttributes, decisionAttributes, setDecision, setRebuiltDecision } from "./decision-attributes.js";
import { Hasher } from "./hasher.js";
import { edgesInto, type LinkEdge, type LinkState, Links, sequenceEdgeInto } from "./links.js";
import { markFailed, type RequestSpan } from "./request-span.js";

/** A rebuilt event's span has no operation's name, so that no backend counts it as a call. */
const REBUILT = { [ATTRIBUTE.rebuilt]: true, [ATTRIBUTE.operation]: undefined };

/** What says, on every span, which conversation it belongs to. */
interface Identity {
  readonly settings: Settings;
  readonly conversationId: string;
  readonly parentConversationId: string | undefined;
  readonly segment: { readonly id: string; readonly parent?: { readonly id: string; readonly seq: number } };
}

export interface RecorderOptions extends Identity {
  readonly engine: Engine;
  readonly hashKey: string;
  readonly links: LinkState | undefined;
}

/** A call's span while its tool runs. */
export interface CallSpan {
  readonly span: Span;
  readonly edges: readonly LinkEdge[];
}

export interface RecordedResult {
  readonly spec: ResultSpec;
  readonly event: Pick<ResultEvent, "trust" | "identifiers">;
  readonly error: unknown;
}

/**
 * Writes one conversation's events as spans. None of its methods throws.
 * It sets attributes one by one, because an object literal with computed keys is slow to build.
 */
export class Recorder {
  /** What every span of the conversation carries. */
  readonly common: Attributes;
  readonly links: Links;
  /** The events are being rebuilt from message history. They aren't happening now, so no backend should count them. */
  rebuilding = false;
  readonly #identity: Identity;
  readonly #settings: Settings;
  readonly #log: Engine["log"];
  readonly #graph: EventGraph;
  readonly #progress: Engine["progress"];
  readonly #hasher: Hasher;

  constructor({ settings, conversationId, parentConversationId, segment, engine, hashKey, links }: RecorderOptions) {
    this.#identity = { settings, conversationId, parentConversationId, segment };
    const { graph } = engine.log;
    this.#progress = engine.progress;
    this.#settings = settings;
    this.#log = engine.log;
    this.#graph = graph;
    this.#hasher = new Hasher(settings.hashSecret ?? hashKey);
    this.links = new Links(graph, this.#hasher, links);
    this.common = withIdentity({}, this.#identity);
  }

  input(request: RequestSpan, event: InputEvent, { content, private: privacy }: InputSpec): void {
    this.#instant(request, event, `input ${event.name ?? event.role}`, (span) => {
      span.setAttribute(ATTRIBUTE.role, event.role);
      if (event.name !== undefined) span.setAttribute(ATTRIBUTE.inputName, event.name);
      span.setAttribute(ATTRIBUTE.trust, event.trust);
      if (privacy) span.setAttribute(ATTRIBUTE.private, true);
      if (privacy?.readers.length) span.setAttribute(ATTRIBUTE.readers, [...privacy.readers]);
      this.#setHashes(span, ATTRIBUTE.sourceIds, event.identifiers);
      this.#capture(span, ATTRIBUTE.content, content);
    });
  }

  modelTurn(
    request: RequestSpan,
    event: ModelEvent,
    { model, implied, handover }: { model?: string; implied?: true; handover?: boolean },
  ): void {
    this.#instant(request, event, model ? `chat ${model}` : "chat", (span) => {
      if (!this.rebuilding) span.setAttribute(ATTRIBUTE.operation, "chat");
      if (model !== undefined) span.setAttribute(ATTRIBUTE.model, model);
      if (implied) span.setAttribute(ATTRIBUTE.implied, true);
      if (handover) span.setAttribute(ATTRIBUTE.handover, true);
    });
  }

  startCall(
    request: RequestSpan,
    call: JudgedCall,
    args: Content | undefined,
    id: string | undefined,
  ): CallSpan | undefined {
    return shielded("recording a call", () => {
      const { event, reads, decision } = call;
      const span = this.#start(request, event, `execute_tool ${event.tool}`, this.#toolAttributes(event.tool, id));
      if (!span?.isRecording()) return span && { span, edges: [] };
      const { basis } = this.#settings.policy.tool(event.tool);
      this.#setHashes(span, ATTRIBUTE.sourceIds, event.identifiers);
      this.#setHashes(span, ATTRIBUTE.reads, reads);
      this.#setHashes(span, ATTRIBUTE.writes, event.writes);
      span.setAttribute(ATTRIBUTE.originsBasis, basis.origins).setAttribute(ATTRIBUTE.edgesBasis, basis.edges);
      this.#capture(span, ATTRIBUTE.arguments, args);
      const edges: LinkEdge[] = edgesInto(this.#graph, event);
      // For a sub-agent, a plan's earlier steps are events of its parent's graph, so it has no links to them.
      if (decision.plan?.after && this.#identity.parentConversationId === undefined) {
        const predecessors = this.#progress.callsThatFinished(decision.plan.after);
        edges.splice(1, 0, ...predecessors.map((from) => ({ from, kind: "plan" as const })));
      }
      return { span, edges };
    });
  }

  /** Replaces the captured arguments of a call that was judged again, so that its span shows what ran. */
  replaceArguments({ span }: CallSpan, args: Content): void {
    shielded("recording a call", () => this.#capture(span, ATTRIBUTE.arguments, args));
  }

  /** With no result, the span ends while its call is still open. */
  endCall(
    { span, edges }: CallSpan,
    { decision, findings, request, checks, reads }: JudgedCall,
    approval: Approval | undefined,
    result: RecordedResult | undefined,
  ): void {
    shielded("recording a result", () => {
      if (!span.isRecording()) return;
      if (this.rebuilding) setRebuiltDecision(span, decision, findings);
      else setDecision(span, decision, findings);
      if (request)
        span.setAttribute(ATTRIBUTE.requested, request.made).setAttribute(ATTRIBUTE.requestBasis, request.basis);
      if (checks) span.setAttribute(ATTRIBUTE.checks, JSON.stringify(checks));
      if (this.#settings.metrics.active) span.setAttribute(ATTRIBUTE.measured, true);
      if (approval) span.setAttribute(ATTRIBUTE.approval, approval);
      if (result) this.#setResult(span, result);
      if (result && result.spec.outcome !== "ok" && !this.rebuilding) markFailed(span, result.error);
      const from = checks?.leak?.source;
      const all = from === undefined ? edges : [{ from, kind: "leak" as const }, ...edges];
      span.addLinks(this.links.ofCall(all, result?.spec.outcome === "stopped" ? [] : reads));
    });
    shielded("ending a span", () => span.end());
  }

  /** A call that the engine failed on has no place in the graph, but its decision is still worth a span. */
  failedCall(request: RequestSpan, decision: Decision, id: string | undefined): void {
    shielded("recording a call", () => {
      const attributes = { ...this.#toolAttributes(decision.tool, id), ...decisionAttributes(decision, []) };
      request.startChild(`execute_tool ${decision.tool}`, attributes)?.end();
    });
  }

  /** An answer is no event of the graph, so its span has no `seq`. */
  answer(request: RequestSpan, decision: AnswerDecision, blocks: readonly string[]): void {
    shielded("recording an answer", () => {
      // The first release takes any span that has a segment for an event, and would call the conversation incomplete.
      const { [ATTRIBUTE.segment]: segment, ...common } = this.common;
      const span = request.startChild("check_answer", { ...common, [ATTRIBUTE.answerSegment]: segment });
      if (span?.isRecording()) {
        span.setAttributes(answerAttributes(decision));
        span.setAttribute(ATTRIBUTE.turn, this.#log.turns).setAttribute(ATTRIBUTE.answerAfter, this.#log.length);
        if (this.#settings.metrics.active) span.setAttribute(ATTRIBUTE.measured, true);
        if (this.#settings.captureContent) this.#capture(span, ATTRIBUTE.answerContent, readContent(blocks.join("")));
        const others = decision.findings.flatMap(({ values }) => values.map(({ source }) => source));
        const sources = [decision.source, ...others].filter((source) => source !== undefined);
        span.addLinks(this.links.toLinks(sources.map((from) => ({ from, kind: "origin" }))));
      }
      span?.end();
    });
  }

  #setResult(span: Span, { spec, event: { trust, identifiers } }: RecordedResult): void {
    const { outcome, hearsay, tainted, content } = spec;
    span
      .setAttribute(ATTRIBUTE.outcome, outcome)
      .setAttribute(ATTRIBUTE.resultAfter, this.#graph.events.length)
      .setAttribute(ATTRIBUTE.trust, trust);
    const hashes = identifiers.map((identifier) => this.#hasher.hashOnce(identifier));
    if (hashes.length > 0) span.setAttribute(ATTRIBUTE.resultSourceIds, hashes);
    if (hearsay) span.setAttribute(ATTRIBUTE.hearsay, true);
    if (tainted) span.setAttribute(ATTRIBUTE.tainted, true);
    if (outcome !== "stopped") this.#capture(span, ATTRIBUTE.result, content);
  }

  /** Writes the span of an input or a model turn, which ends as soon as it starts. */
  #instant(request: RequestSpan, event: ConversationEvent, name: string, describe: (span: Span) => void): void {
    shielded("recording an event", () => {
      const span = this.#start(request, event, name, this.common);
      if (span?.isRecording()) {
        describe(span);
        if (event.seq > 0) span.addLinks(this.links.toLinks([sequenceEdgeInto(event.seq)]));
      }
      span?.end();
    });
  }

  #start(
    request: RequestSpan,
    { kind, seq, turn }: ConversationEvent,
    name: string,
    attributes: Attributes,
  ): Span | undefined {
    const span = this.rebuilding
      ? request.startChild(`history ${kind}`, { ...attributes, ...REBUILT })
      : request.startChild(name, attributes);
    if (!span?.isRecording()) return span;
    span.setAttribute(ATTRIBUTE.event, kind).setAttribute(ATTRIBUTE.seq, seq).setAttribute(ATTRIBUTE.turn, turn);
    this.links.remember(seq, span.spanContext());
    return span;
  }

  #toolAttributes(tool: string, id: string | undefined): Attributes {
    const attributes: Attributes = {};
    attributes[ATTRIBUTE.operation] = "execute_tool";
    attributes[ATTRIBUTE.toolName] = tool;
    if (id !== undefined) attributes[ATTRIBUTE.callId] = id;
    return withIdentity(attributes, this.#identity);
  }

  #setHashes(span: Span, attribute: string, keys: readonly string[]): void {
    if (keys.length === 0) return;
    const hashes = keys.map((key) => this.#hasher.hash(key));
    span.setAttribute(attribute, hashes);
  }

  #capture(span: Span, attribute: string, content: Content | undefined): void {
    if (this.#settings.captureContent && content?.complete) span.setAttribute(attribute, JSON.stringify(content.value));
  }
}

function withIdentity(attributes: Attributes, identity: Identity): Attributes {
  const { settings, conversationId, segment, parentConversationId } = identity;
  attributes[ATTRIBUTE.schema] = SPAN_SCHEMA;
  attributes[ATTRIBUTE.conversationId] = conversationId;
  attributes[ATTRIBUTE.segment] = segment.id;
  attributes[ATTRIBUTE.policyHash] = settings.policy.hash;
  if (segment.parent) {
    attributes[ATTRIBUTE.segmentParent] = segment.parent.id;
    attributes[ATTRIBUTE.segmentStart] = segment.parent.seq;
  }
  if (parentConversationId !== undefined) attributes[ATTRIBUTE.parentConversation] = parentConversationId;
  return attributes;
}
