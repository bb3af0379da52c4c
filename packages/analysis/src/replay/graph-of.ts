import { type Policy, type ProvenanceGraph, toGraphology } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { rebuild } from "./rebuild.js";

export interface GraphOptions {
  readonly conversation: StoredConversation;
  /** Without one, the graph is as the live gate recorded it, or else every tool is untrusted and sensitive. */
  readonly policy?: Policy | undefined;
}

/**
 * A conversation's events and edges as a graphology graph.
 *
 * ```ts
 * graphOf({ conversation }).forEachEdge((_, { kind }, from, to) => console.log(from, kind, to));
 * ```
 */
export function graphOf({ conversation, policy }: GraphOptions): ProvenanceGraph {
  return toGraphology(rebuild(conversation, policy).graph.events);
}
