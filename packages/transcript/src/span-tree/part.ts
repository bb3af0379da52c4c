import { append, chainTo } from "../../../core/src/index.js";
import type { ToolCall } from "../messages/message.js";
import { firstLabels, type Labels } from "../spans/attribute-labels.js";
import type { SpanRecord } from "./activity.js";
import { tidy } from "./tidy-tree.js";
import { byTime, descendants, type SpanNode, type Tree, treesOf } from "./trace-tree.js";

/** The spans of one trace that belong to one conversation. Nearly always that is the whole trace. */
export interface Part {
  readonly traceId: string;
  readonly conversationId: string | undefined;
  readonly start: bigint;
  readonly end: bigint;
  /** Its trace is a single span, or a tool's span with only that call's own work under it, such as an HTTP request. */
  readonly lone: boolean;
  /** A span's parent isn't among the trace's spans. */
  readonly orphaned: boolean;
  /** The calls that spangate recorded in the trace, or `elsewhere` if it gated some and recorded them in other traces. */
  readonly ownCalls: readonly ToolCall[] | "elsewhere" | undefined;
  /** The attributes that are wanted as labels, each from the earliest span that has it. */
  readonly labels: Labels | undefined;
  readonly roots: readonly SpanNode[];
}

/** Splits a trace, given as its spans by their ids, into one part for each conversation in it. */
export function partsOf(
  traceId: string,
  records: ReadonlyMap<string, SpanRecord>,
  ownCalls?: Part["ownCalls"],
): Part[] {
  const groups = new Map<string | undefined, Tree[]>();
  // A gateway may serve the calls of several agents in one trace, each with a link to its caller.
  for (const tree of treesOf(traceId, records)) append(groups, tree.conversationId ?? tree.root.caller?.traceId, tree);
  const isLone = ({ root: { activity, children } }: Tree): boolean =>
    records.get(activity.spans[0].spanId)?.parentSpanId === undefined &&
    (records.size === 1 || (activity.call !== undefined && children.length === 0));
  const labelled = [...records.values()].filter(({ labels }) => labels);
  return [...groups.values()].map((trees) => ({
    traceId,
    conversationId: trees[0]?.conversationId,
    start: trees[0]?.root.start ?? 0n,
    end: trees[0]?.root.end ?? 0n,
    // A whole agent under a caller in another service lacks nothing.
    orphaned: trees.some(({ orphaned, root }) => orphaned && root.activity.kind !== "agent"),
    ownCalls,
    labels: labelled.length > 0 ? labelsIn(groups.size === 1 ? labelled : recordsAround(trees, records)) : undefined,
    roots: tidy(trees.map(({ root }) => root)),
    lone: trees.length === 1 && trees.every(isLone),
  }));
}

/** Of two spans that start together, the one that ends later encloses the other. */
function labelsIn(records: readonly SpanRecord[]): Labels {
  const outerFirst = (a: SpanRecord, b: SpanRecord): number => (a.start === b.start ? byTime(b, a) : byTime(a, b));
  return firstLabels(records.toSorted(outerFirst).map(({ labels }) => labels));
}

/** The trees' own spans and those above them. The trace's other spans may belong to another conversation. */
function recordsAround(trees: readonly Tree[], records: ReadonlyMap<string, SpanRecord>): SpanRecord[] {
  const roots = trees.map(({ root }) => root);
  const recordAt = ({ activity }: SpanNode): SpanRecord[] => [records.get(activity.spans[0].spanId) ?? []].flat();
  const above = roots
    .flatMap(recordAt)
    .flatMap((root) => chainTo(root, ({ parentSpanId = "" }) => records.get(parentSpanId)));
  return [...above, ...descendants(roots).flatMap(recordAt)];
}

/** Whether it is only a tool call, and the spans that led to the call are somewhere else. */
export function isCallAlone({ roots: [root, other], lone, orphaned }: Part): boolean {
  return root?.activity.call !== undefined && !other && (lone || orphaned || root.caller !== undefined);
}
