import type { Activity, ForeignRecord } from "./foreign-record.js";

/** An agent, model, tool or retrieval span, among its like. Spans of any other kind are passed through. */
export interface SpanNode {
  readonly traceId: string;
  readonly start: bigint;
  readonly end: bigint;
  activity: Activity;
  parent: SpanNode | undefined;
  children: SpanNode[];
}

/** A node with none above it, and all that it holds. */
export interface Tree {
  readonly root: SpanNode;
  readonly conversationId: string | undefined;
  /** The line of its ancestors ends at a span that isn't in the input. */
  readonly orphaned: boolean;
}

/** The trees of one trace, earliest first. */
export function treesOf(traceId: string, records: ReadonlyMap<string, ForeignRecord>): Tree[] {
  const ordered = [...records.values()].sort(byTime);
  const nodes = new Map<ForeignRecord, SpanNode>();
  for (const record of ordered) {
    const { start, end, activity } = record;
    if (activity) nodes.set(record, { traceId, start, end, activity, parent: undefined, children: [] });
  }
  const rank = ordered.reduce((best, { conversation }) => Math.min(best, conversation?.rank ?? best), Infinity);
  const idOf = (record: ForeignRecord | undefined) =>
    record?.conversation?.rank === rank ? record.conversation.id : undefined;
  const idOfTrace = idOf(ordered.find(idOf));
  const roots: { root: SpanNode; line: ForeignRecord[] }[] = [];
  for (const [record, node] of nodes) {
    const line = ancestorsOf(record, records);
    const above = line.slice(1).find((each) => nodes.has(each));
    const parent = above && nodes.get(above);
    if (parent && !isWithin(parent, node)) adopt(parent, node);
    else roots.push({ root: node, line });
  }
  const idsBelow = new Map<SpanNode, string>();
  for (const [record, node] of nodes) {
    const id = idOf(record);
    if (id !== undefined && !idsBelow.has(rootOf(node))) idsBelow.set(rootOf(node), id);
  }
  // The outermost id wins, since a sub-agent often has a session of its own.
  return roots.map(({ root, line }) => ({
    root,
    conversationId: idOf(line.findLast(idOf)) ?? idsBelow.get(root) ?? idOfTrace,
    orphaned: line.at(-1)?.parentSpanId !== undefined,
  }));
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

export function overlap(a: SpanNode, b: SpanNode): boolean {
  return a.start <= b.end && b.start <= a.end;
}

export function byTime(a: { start: bigint; end: bigint }, b: { start: bigint; end: bigint }): number {
  return Number(a.start - b.start) || Number(a.end - b.end);
}

function rootOf(node: SpanNode): SpanNode {
  let root = node;
  while (root.parent) root = root.parent;
  return root;
}

function ancestorsOf(record: ForeignRecord, records: ReadonlyMap<string, ForeignRecord>): ForeignRecord[] {
  const line = new Set<ForeignRecord>();
  for (let at: ForeignRecord | undefined = record; at && !line.has(at); at = records.get(at.parentSpanId ?? ""))
    line.add(at);
  return [...line];
}
