import { type Attributes, type Link, type SpanContext, TraceFlags } from "@opentelemetry/api";
import { ATTRIBUTE, type ConversationEvent, type Edge, type EventGraph } from "../../../core/src/index.js";
import type { Hasher } from "./hasher.js";

const MAX_LINKS = 32;

/**
 * An edge of the graph, the order of two steps of a plan, a leak's private source, or where an answer's link stood.
 * Only the first shorten a distance.
 */
export type LinkEdge = Omit<Edge, "kind"> & { readonly kind: Edge["kind"] | "plan" | "leak" | "origin" };

export type LinkState = readonly (readonly [seq: number, traceId: string, spanId: string])[];

/** The edges into an event, the ones on its shortest paths first. */
export function edgesInto(graph: EventGraph, event: ConversationEvent): Edge[] {
  const { seq } = event;
  const edges: Edge[] = [];
  const influence = graph.shortestEdge(seq, "influence");
  const conservative = graph.shortestEdge(seq, "conservative");
  if (influence && conservative) edges.push(influence, conservative);
  if (event.kind === "call") edges.push({ from: event.model, kind: "batch", key: undefined });
  if (seq > 0) edges.push({ from: seq - 1, kind: "sequence", key: undefined });
  for (const edge of graph.keyedEdges(event).slice(0, MAX_LINKS)) edges.push(edge);
  return edges;
}

/** Knows each event's span, and turns edges into links to them. */
export class Links {
  readonly #spans = new Map<number, SpanContext>();
  readonly #graph: EventGraph;
  readonly #hasher: Hasher;

  constructor(graph: EventGraph, hasher: Hasher, state: LinkState = []) {
    this.#graph = graph;
    this.#hasher = hasher;
    for (const [seq, traceId, spanId] of state) {
      this.#spans.set(seq, { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true });
    }
  }

  /** Only for a span that is being recorded. */
  remember(seq: number, span: SpanContext): void {
    this.#spans.set(seq, span);
  }

  spanOf(seq: number): SpanContext | undefined {
    return this.#spans.get(seq);
  }

  /** The links of a tool's span: the edges into its call, and those from the state keys that its result reads. */
  ofCall(edges: readonly LinkEdge[], reads: readonly string[]): Link[] {
    if (reads.length === 0) return this.toLinks(edges);
    const stateEdges = this.#graph.keyedEdges({ kind: "result", reads });
    // The call's shortest edge and the result's both come before any that the limit might cut.
    return this.toLinks([...edges.slice(0, 1), ...stateEdges.slice(0, 1), ...edges, ...stateEdges]);
  }

  /** Keeps the first edges and puts them last, because the SDK drops the oldest links at its own limit. */
  toLinks(edges: readonly LinkEdge[]): Link[] {
    const kept: LinkEdge[] = [];
    const links: Link[] = [];
    for (const { from: seq, kind, key } of edges) {
      const event = this.#graph.events[seq];
      const from = event?.kind === "result" ? event.call : seq;
      const context = this.#spans.get(from);
      if (!context || kept.some((edge) => edge.from === from && edge.kind === kind && edge.key === key)) continue;
      kept.push({ from, kind, key });
      const attributes: Attributes = {};
      attributes[ATTRIBUTE.edge] = kind;
      if (key !== undefined) attributes[ATTRIBUTE.sourceId] = this.#hasher.hash(key);
      if (links.push({ context, attributes }) === MAX_LINKS) break;
    }
    return links.reverse();
  }

  state(): LinkState {
    return [...this.#spans].map(([seq, { traceId, spanId }]) => [seq, traceId, spanId]);
  }
}
