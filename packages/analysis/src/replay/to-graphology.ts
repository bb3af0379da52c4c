import { MultiDirectedGraph } from "graphology";
import { type ConversationEvent, type EdgeKind, edgesAmong } from "../../../core/src/index.js";

/** A node's key is its event's `seq`. An identifier or state edge carries the key behind it. */
type ProvenanceGraph = MultiDirectedGraph<ConversationEvent, { kind: EdgeKind; key?: string }>;

/** The whole graph with every edge spelled out. */
export function toGraphology(events: readonly ConversationEvent[]): ProvenanceGraph {
  const graph: ProvenanceGraph = new MultiDirectedGraph({ allowSelfLoops: false });
  for (const event of events) graph.addNode(event.seq, event);
  for (const { from, to, ...attributes } of edgesAmong(events)) graph.addEdge(from, to, attributes);
  return graph;
}
