import type { MultiDirectedGraph } from "graphology";
import { write } from "graphology-gexf";

// A file of its own, so that the XML libraries load only when a graph is written.

/** The writer misspells the namespace of colours and positions, and a strict reader then drops them. */
export function gexfOf(graph: MultiDirectedGraph): string {
  return write(graph).replace("http:///www.gexf.net/1.1draft/viz", "http://www.gexf.net/1.2draft/viz");
}
