import { MultiDirectedGraph } from "graphology";
import { type ConversationEvent, type EdgeKind, edgesAmong, type Policy, type Trust } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { rebuild } from "./rebuild.js";

/** The public fields of an event. `seq` is its place in the conversation, and its node's key. */
type GraphNode = { readonly seq: number } & (
  | { readonly kind: "input"; readonly role: string; readonly name?: string | undefined; readonly trust: Trust }
  | { readonly kind: "model" }
  | { readonly kind: "call"; readonly tool: string; readonly sensitive: boolean }
  | {
      readonly kind: "result";
      readonly tool: string;
      readonly outcome: "ok" | "error" | "stopped";
      readonly trust: Trust;
    }
);

/** `key` is the identifier or state key behind the edge: in clear if the recording holds content, and else hashed. */
type GraphEdge = { kind: EdgeKind; key?: string };

interface GraphOptions {
  readonly conversation: StoredConversation;
  /** Without one, the graph is as the live gate recorded it, or else as `spangate init` would draft. */
  readonly policy?: Policy | undefined;
}

/**
 * A conversation's events and edges as a graphology graph.
 *
 * ```ts
 * graphOf({ conversation }).forEachEdge((_, { kind }, from, to) => console.log(from, kind, to));
 * ```
 */
export function graphOf({ conversation, policy }: GraphOptions): MultiDirectedGraph<GraphNode, GraphEdge> {
  return toGraphology(rebuild(conversation, policy).graph.events);
}

export function toGraphology(events: readonly ConversationEvent[]): MultiDirectedGraph<GraphNode, GraphEdge> {
  const graph = new MultiDirectedGraph<GraphNode, GraphEdge>({ allowSelfLoops: false });
  for (const event of events) graph.addNode(event.seq, event);
  for (const { from, to, ...attributes } of edgesAmong(events)) graph.addEdge(from, to, attributes);
  return graph;
}
