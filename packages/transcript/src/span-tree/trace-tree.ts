import type { Activity, SpanLink, SpanRecord } from "./activity.js";
import { inherited } from "./inherited.js";

/** An agent, model, tool or retrieval span. Its parent is the nearest such span above it. */
export interface SpanNode {
  readonly traceId: string;
  readonly start: bigint;
  readonly end: bigint;
  activity: Activity;
  parent: SpanNode | undefined;
  children: SpanNode[];
  /** In a trace that only runs tools, as a gateway's does: the span of another trace that this call links to. */
  caller?: SpanLink | undefined;
}

/** A node with no parent, together with all the nodes under it. */
export interface Tree {
  readonly root: SpanNode;
  readonly conversationId: string | undefined;
  /** One of its ancestor spans is missing from the input. */
  readonly orphaned: boolean;
}

/** The trees of one trace, earliest first. */
export function treesOf(traceId: string, records: ReadonlyMap<string, SpanRecord>): Tree[] {
  const ordered = [...records.values()].sort(byTime);
  const nodes = new Map<SpanRecord, SpanNode>();
  const showsPrompt = ordered.some(({ activity }) => activity?.kind === "model" && activity.history);
  for (const record of ordered) {
    const { start, end } = record;
    const activity = record.activity?.standsIn && showsPrompt ? withoutHistory(record.activity) : record.activity;
    if (activity) nodes.set(record, { traceId, start, end, activity, parent: undefined, children: [] });
  }
  const rank = ordered.reduce((best, { conversation }) => Math.min(best, conversation?.rank ?? best), Infinity);
  const idOf = (record: SpanRecord | undefined) =>
    record?.conversation?.rank === rank ? record.conversation.id : undefined;
  const idOfTrace = idOf(ordered.find(idOf));
  const parentOf = ({ parentSpanId = "" }: SpanRecord): SpanRecord | undefined => records.get(parentSpanId);
  const nearestNode = inherited<SpanRecord, SpanNode>(parentOf, (record, above) => nodes.get(record) ?? above);
  const roots: { root: SpanNode; record: SpanRecord }[] = [];
  for (const [record, node] of nodes) {
    const above = parentOf(record);
    const parent = above && (nodes.get(above) ?? nearestNode(above));
    // Only a node that has children can close a cycle.
    const inCycle = parent === node || (parent && node.children.length > 0 && isWithin(parent, node));
    if (parent && !inCycle) adopt(parent, node);
    else roots.push({ root: node, record });
  }
  const idsBelow = new Map<SpanNode, string>();
  const climbed = new Set<SpanNode>();
  for (const [record, node] of nodes) {
    const id = idOf(record);
    // A root with no id takes the earliest one below it. No node is climbed twice, so deep trees stay linear.
    for (let at: SpanNode | undefined = node; id !== undefined && at && !climbed.has(at); at = at.parent) {
      climbed.add(at);
      if (!at.parent) idsBelow.set(at, id);
    }
  }
  const nearestLink = inherited<SpanRecord, SpanLink>(parentOf, (record, above) => record.link ?? above);
  if (roots.every(({ root }) => root.activity.call))
    for (const { root, record } of roots) root.caller = nearestLink(record);
  // The outermost id wins, since a sub-agent often has a session of its own.
  const outermostId = inherited<SpanRecord, string>(parentOf, (record, above) => above ?? idOf(record));
  const outermost = inherited<SpanRecord, SpanRecord>(parentOf, (record, above) => above ?? record);
  return roots.map(({ root, record }) => ({
    root,
    conversationId: outermostId(record) ?? idsBelow.get(root) ?? idOfTrace,
    orphaned: outermost(record)?.parentSpanId !== undefined,
  }));
}

/** An agent with a name still holds the spans under it together. */
function withoutHistory(agent: Activity): Activity | undefined {
  return agent.name === undefined ? undefined : { ...agent, history: undefined };
}

export function adopt(parent: SpanNode, child: SpanNode): void {
  child.parent = parent;
  parent.children.push(child);
}

export function isWithin(node: SpanNode, ancestor: SpanNode): boolean {
  for (let at: SpanNode | undefined = node; at; at = at.parent) if (at === ancestor) return true;
  return false;
}

/** The nodes and all below them, each before its children. */
export function descendants(roots: readonly SpanNode[], enter: (node: SpanNode) => boolean = () => true): SpanNode[] {
  const found: SpanNode[] = [];
  const pending = roots.toSorted(byTime).reverse();
  for (let node = pending.pop(); node; node = pending.pop()) {
    found.push(node);
    if (enter(node)) for (const child of node.children.toSorted(byTime).reverse()) pending.push(child);
  }
  return found;
}

export function byTime(a: { start: bigint; end: bigint }, b: { start: bigint; end: bigint }): number {
  return Number(a.start - b.start) || Number(a.end - b.end);
}
