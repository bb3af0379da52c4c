import type { Attributes, Span } from "@opentelemetry/api";
import {
  ATTRIBUTE,
  type Content,
  type ConversationEvent,
  type Decision,
  type Engine,
  type EventGraph,
  type InputEvent,
  type JudgedCall,
  type ModelEvent,
  type ResultEvent,
  type ResultSpec,
  SPAN_SCHEMA,
} from "../../../core/src/index.js";
import type { Approval } from "../options.js";
import type { Settings } from "../settings.js";
import { shielded } from "../shielded.js";
import type { Segment } from "../state/segment.js";
import { decisionAttributes, planAttributes } from "./decision-attributes.js";
import { Hasher } from "./hasher.js";
import { edgesInto, type LinkEdge, type LinkState, Links } from "./links.js";
import { markFailed, type RequestSpan } from "./request-span.js";

const REBUILT = { [ATTRIBUTE.rebuilt]: true, [ATTRIBUTE.operation]: undefined };

export interface RecorderOptions {
  readonly settings: Settings;
  readonly conversationId: string;
  readonly parentConversationId: string | undefined;
  readonly segment: Segment;
  readonly engine: Engine;
  readonly hashKey: string;
  readonly links: LinkState | undefined;
}

/** A call's span while its tool runs. */
export interface CallSpan {
  readonly span: Span;
  readonly edges: readonly LinkEdge[];
}

export interface RecordedResult extends ResultSpec, Pick<ResultEvent, "trust" | "identifiers"> {
  readonly error?: unknown;
}

/** Writes one conversation's events as spans. None of its methods throws. */
export class Recorder {
  /** What every span of the conversation carries. */
  readonly common: Attributes;
  readonly links: Links;
  /** The events are being rebuilt from message history. They aren't happening now, so no backend should count them. */
  rebuilding = false;
  readonly #settings: Settings;
  readonly #graph: EventGraph;
  readonly #progress: Engine["progress"];
  /** Its plan's earlier steps are events of another graph. */
  readonly #isSubAgent: boolean;
  readonly #hasher: Hasher;

  constructor({ settings, conversationId, parentConversationId, segment, engine, hashKey, links }: RecorderOptions) {
    const { graph } = engine.transcript;
    this.#progress = engine.progress;
    this.#isSubAgent = parentConversationId !== undefined;
    this.#settings = settings;
    this.#graph = graph;
    this.#hasher = new Hasher(settings.hashSecret ?? hashKey);
    this.links = new Links(graph, this.#hasher, links);
    this.common = {
      [ATTRIBUTE.schema]: SPAN_SCHEMA,
      [ATTRIBUTE.conversationId]: conversationId,
      [ATTRIBUTE.segment]: segment.id,
      [ATTRIBUTE.policyHash]: settings.policy.hash,
      ...(segment.parent && {
        [ATTRIBUTE.segmentParent]: segment.parent.id,
        [ATTRIBUTE.segmentStart]: segment.parent.seq,
      }),
      ...(parentConversationId !== undefined && { [ATTRIBUTE.parentConversation]: parentConversationId }),
    };
  }

  input(request: RequestSpan, event: InputEvent, content: Content | undefined): void {
    this.#instant(request, event, `input ${event.name ?? event.role}`, () => ({
      [ATTRIBUTE.role]: event.role,
      [ATTRIBUTE.inputName]: event.name,
      [ATTRIBUTE.trust]: event.trust,
      [ATTRIBUTE.sourceIds]: this.#hasher.hashAll(event.identifiers),
      [ATTRIBUTE.content]: this.#captured(content),
    }));
  }

  modelTurn(request: RequestSpan, event: ModelEvent, { model, implied }: { model?: string; implied?: true }): void {
    this.#instant(request, event, model ? `chat ${model}` : "chat", () => ({
      [ATTRIBUTE.operation]: this.rebuilding ? undefined : "chat",
      [ATTRIBUTE.model]: model,
      [ATTRIBUTE.implied]: implied,
    }));
  }

  startCall(
    request: RequestSpan,
    call: JudgedCall,
    args: Content | undefined,
    id: string | undefined,
  ): CallSpan | undefined {
    return shielded("recording a call", () => {
      const { event, reads, decision } = call;
      const span = this.#start(request, event, `execute_tool ${event.tool}`, toolAttributes(event.tool, id));
      if (!span?.isRecording()) return span && { span, edges: [] };
      const { basis } = this.#settings.policy.tool(event.tool);
      span.setAttributes({
        [ATTRIBUTE.sourceIds]: this.#hasher.hashAll(event.identifiers),
        [ATTRIBUTE.reads]: this.#hasher.hashAll(reads),
        [ATTRIBUTE.writes]: this.#hasher.hashAll(event.writes),
        [ATTRIBUTE.originsBasis]: basis.origins,
        [ATTRIBUTE.edgesBasis]: basis.edges,
        [ATTRIBUTE.arguments]: this.#captured(args),
      });
      const edges: LinkEdge[] = edgesInto(this.#graph, event);
      const predecessors = this.#progress.callsThatFinished(this.#isSubAgent ? [] : (decision.plan?.after ?? []));
      edges.splice(1, 0, ...predecessors.map((from) => ({ from, kind: "plan" as const })));
      return { span, edges };
    });
  }

  /** With no result, the span ends while its call is still open. */
  endCall(
    { span, edges }: CallSpan,
    { decision, findings, reads }: JudgedCall,
    approval: Approval | undefined,
    result: RecordedResult | undefined,
  ): void {
    shielded("recording a result", () => {
      if (!span.isRecording()) return;
      const decided = decisionAttributes(decision, findings);
      const { sensitive, origins } = ATTRIBUTE;
      span.setAttributes(
        this.rebuilding
          ? { [sensitive]: decided[sensitive], [origins]: decided[origins], ...planAttributes(decision) }
          : decided,
      );
      if (this.#settings.metrics.active) span.setAttribute(ATTRIBUTE.measured, true);
      if (approval) span.setAttribute(ATTRIBUTE.approval, approval);
      if (result) span.setAttributes(this.#resultAttributes(result));
      if (result && result.outcome !== "ok" && !this.rebuilding) markFailed(span, result.error);
      const stateEdges = result?.outcome === "stopped" ? [] : this.#graph.keyedEdges({ kind: "result", reads });
      // The call's shortest edge and the result's both come before any that the limit might cut.
      span.addLinks(this.links.toLinks([...edges.slice(0, 1), ...stateEdges.slice(0, 1), ...edges, ...stateEdges]));
    });
    shielded("ending a span", () => span.end());
  }

  /** A call that the engine failed on has no place in the graph, but its decision is still worth a span. */
  failedCall(request: RequestSpan, decision: Decision, id: string | undefined): void {
    shielded("recording a call", () => {
      const attributes = { ...this.common, ...toolAttributes(decision.tool, id), ...decisionAttributes(decision, []) };
      request.startChild(`execute_tool ${decision.tool}`, attributes)?.end();
    });
  }

  #resultAttributes({ outcome, trust, identifiers, hearsay, tainted, content }: RecordedResult): Attributes {
    return {
      [ATTRIBUTE.outcome]: outcome,
      [ATTRIBUTE.resultAfter]: this.#graph.events.length,
      [ATTRIBUTE.trust]: trust,
      [ATTRIBUTE.resultSourceIds]: this.#hasher.hashAll(identifiers),
      [ATTRIBUTE.hearsay]: hearsay || undefined,
      [ATTRIBUTE.tainted]: tainted || undefined,
      [ATTRIBUTE.result]: outcome === "stopped" ? undefined : this.#captured(content),
    };
  }

  #instant(request: RequestSpan, event: ConversationEvent, name: string, details: () => Attributes): void {
    shielded("recording an event", () => {
      const span = this.#start(request, event, name, {});
      if (span?.isRecording())
        span.setAttributes(details()).addLinks(this.links.toLinks(edgesInto(this.#graph, event)));
      span?.end();
    });
  }

  #start(
    request: RequestSpan,
    { kind, seq, turn }: ConversationEvent,
    name: string,
    more: Attributes,
  ): Span | undefined {
    const span = request.startChild(
      this.rebuilding ? `history ${kind}` : name,
      Object.assign(more, this.common, this.rebuilding ? REBUILT : undefined),
    );
    if (!span?.isRecording()) return span;
    span.setAttribute(ATTRIBUTE.event, kind).setAttribute(ATTRIBUTE.seq, seq).setAttribute(ATTRIBUTE.turn, turn);
    this.links.remember(seq, span.spanContext());
    return span;
  }

  #captured(content: Content | undefined): string | undefined {
    return this.#settings.captureContent && content?.complete ? JSON.stringify(content.value) : undefined;
  }
}

function toolAttributes(tool: string, id: string | undefined): Attributes {
  return {
    [ATTRIBUTE.operation]: "execute_tool",
    [ATTRIBUTE.toolName]: tool,
    ...(id !== undefined && { [ATTRIBUTE.callId]: id }),
  };
}
