import type { History } from "./histories.js";
import { byTime, descendants, type SpanNode } from "./trace-tree.js";
import { withoutTwins } from "./twins.js";

/**
 * The nodes of one agent's run, without what ran inside its tools. Structure and then time give the order, except that
 * a model turn always comes after those whose messages it repeats: clocks tie and drift.
 */
export function inRunOrder(roots: readonly SpanNode[]): SpanNode[] {
  const nodes = withoutTwins(withRetrievalsPlaced(descendants(roots, ({ activity }) => activity.kind !== "tool")));
  const firstSent = new Map<History, SpanNode>();
  for (const node of nodes) {
    const { kind, history, promptInLogs } = node.activity;
    // A prompt that lost its last log records looks like an earlier one.
    if (kind === "model" && history && !promptInLogs && !firstSent.has(history)) firstSent.set(history, node);
  }
  const ordered = new Set<SpanNode>();
  for (const node of nodes) {
    const earlier: SpanNode[] = [];
    for (let at = node.activity.history?.before; at; at = at.before) {
      const sender = firstSent.get(at);
      if (sender && ordered.has(sender)) break;
      if (sender) earlier.push(sender);
    }
    for (const each of [...earlier.reverse(), node]) ordered.add(each);
  }
  return [...ordered];
}

/** A retrieval's documents come after what ran inside it, and before the turn of a model span that it ran inside. */
function withRetrievalsPlaced(parentsFirst: readonly SpanNode[]): readonly SpanNode[] {
  if (!parentsFirst.some(isRetrieval)) return parentsFirst;
  const placed: SpanNode[] = [];
  const entered: SpanNode[] = [];
  const leaveUpTo = (ancestor: SpanNode | undefined): void => {
    for (let node = entered.at(-1); node && node !== ancestor; node = entered.at(-1)) {
      if (isRetrieval(node) && node.parent?.activity.kind !== "model") placed.push(node);
      entered.pop();
    }
  };
  for (const node of parentsFirst) {
    leaveUpTo(node.parent);
    entered.push(node);
    if (node.activity.kind === "model")
      for (const retrieval of node.children.filter(isRetrieval).sort(byTime)) placed.push(retrieval);
    if (!isRetrieval(node)) placed.push(node);
  }
  leaveUpTo(undefined);
  return placed;
}

function isRetrieval({ activity }: SpanNode): boolean {
  return activity.kind === "retrieval";
}
