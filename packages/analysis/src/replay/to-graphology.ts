import { MultiDirectedGraph } from "graphology";
import { type ConversationEvent, type EdgeKind, KeyTable } from "../../../core/src/index.js";

/** A node's key is its event's `seq`. An identifier or state edge carries the key behind it. */
export type ProvenanceGraph = MultiDirectedGraph<ConversationEvent, { kind: EdgeKind; key?: string }>;

/** The whole graph with every edge spelled out. Edges can number events squared, so the gate never builds it. */
export function toGraphology(events: readonly ConversationEvent[]): ProvenanceGraph {
  const graph: ProvenanceGraph = new MultiDirectedGraph({ allowSelfLoops: false });
  const offers = new KeyTable<number[]>();
  for (const event of events) {
    const { seq } = event;
    graph.addNode(seq, event);
    if (seq > 0) graph.addEdge(seq - 1, seq, { kind: "sequence" });
    if (event.kind === "call") graph.addEdge(event.model, seq, { kind: "batch" });
    if (event.kind === "result") graph.addEdge(event.call, seq, { kind: "result" });
    offers.seek(event, (offered, kind, key) => {
      for (const from of offered) graph.addEdge(from, seq, { kind, key });
    });
    offers.offer(event, (offered = []) => {
      offered.push(seq);
      return offered;
    });
  }
  return graph;
}
