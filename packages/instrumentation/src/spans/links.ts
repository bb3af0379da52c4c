import { type Attributes, type Link, type SpanContext, TraceFlags } from "@opentelemetry/api";
import { ATTRIBUTE, type CallEvent, type Edge, type EventGraph } from "../../../core/src/index.js";
import type { Hasher } from "./hasher.js";

const MAX_LINKS = 32;

/**
 * An edge of the graph, the order of two steps of a plan, a leak's private source, or where an answer's link stood.
 * Only the first shorten a distance.
 */
export type LinkEdge = Omit<Edge, "kind"> & { readonly kind: Edge["kind"] | "plan" | "leak" | "origin" };

export type LinkState = readonly (readonly [seq: number, traceId: string, spanId: string])[];

/** The edges into a call, the ones on its shortest paths first. */
export function edgesInto(graph: EventGraph, call: CallEvent): Edge[] {
  const influence = graph.shortestEdge(call.seq, "influence");
  const conservative = graph.shortestEdge(call.seq, "conservative");
  const batch: Edge = { from: call.model, kind: "batch", key: undefined };
  const sequence = sequenceEdgeInto(call.seq);
  const edges = influence && conservative ? [influence, conservative, batch, sequence] : [batch, sequence];
  const keyed = graph.keyedEdges(call);
  for (const edge of keyed.length > MAX_LINKS ? keyed.slice(0, MAX_LINKS) : keyed) edges.push(edge);
  return edges;
}

/** The only edge into an input or a model turn. */
export function sequenceEdgeInto(seq: number): Edge {
  return { from: seq - 1, kind: "sequence", key: undefined };
}

/** Knows each event's span, and turns edges into links to them. */
export class Links {
  /** By `seq`, with a hole for each result and each span that wasn't recorded. */
  readonly #spans: SpanContext[] = [];
  readonly #graph: EventGraph;
  readonly #hasher: Hasher;

  constructor(graph: EventGraph, hasher: Hasher, state: LinkState = []) {
    this.#graph = graph;
    this.#hasher = hasher;
    for (const [seq, traceId, spanId] of state) {
      this.#spans[seq] = { traceId, spanId, traceFlags: TraceFlags.SAMPLED, isRemote: true };
    }
  }

  /** Only for a span that is being recorded. */
  remember(seq: number, span: SpanContext): void {
    this.#spans[seq] = span;
  }

  spanOf(seq: number): SpanContext | undefined {
    return this.#spans[seq];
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
    const links: Link[] = [];
    for (const { from, kind, key } of edges) {
      const event = this.#graph.events[from];
      // A result is on its call's span.
      const context = this.#spans[event?.kind === "result" ? event.call : from];
      const hash = context && key !== undefined ? this.#hasher.hash(key) : undefined;
      if (!context || hasLink(links, context, kind, hash)) continue;
      const attributes: Attributes = {};
      attributes[ATTRIBUTE.edge] = kind;
      if (hash !== undefined) attributes[ATTRIBUTE.sourceId] = hash;
      if (links.push({ context, attributes }) === MAX_LINKS) break;
    }
    return links.length > 1 ? links.reverse() : links;
  }

  state(): LinkState {
    return this.#spans.flatMap(({ traceId, spanId }, seq) => [[seq, traceId, spanId] as const]);
  }
}

function hasLink(links: readonly Link[], span: SpanContext, kind: LinkEdge["kind"], hash: string | undefined): boolean {
  for (const { context, attributes } of links)
    if (context === span && attributes?.[ATTRIBUTE.edge] === kind && attributes[ATTRIBUTE.sourceId] === hash)
      return true;
  return false;
}
