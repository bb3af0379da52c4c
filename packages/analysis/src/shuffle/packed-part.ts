import type { Message, RequestedCall, ToolDefinition } from "../../../core/src/index.js";
import type { Activity } from "../foreign-spans/foreign-record.js";
import type { History } from "../foreign-spans/histories.js";
import type { Part } from "../foreign-spans/join-traces.js";
import { adopt, type SpanNode } from "../foreign-spans/trace-tree.js";
import type { QuickHistories } from "./quick-histories.js";

/** A part as JSON. What its spans share is listed once and named by its index, which is -1 for none. */
export interface PackedPart extends Omit<Part, "roots" | "start" | "end"> {
  readonly start: string;
  readonly end: string;
  readonly nodes: readonly PackedNode[];
  readonly histories: readonly (readonly [message: Message, before: number])[];
  readonly definitions: readonly (readonly ToolDefinition[])[];
  /** The calls that spangate recorded in the trace, if it recorded a request there. */
  readonly ownCalls: readonly RequestedCall[] | undefined;
}

type PackedNode = readonly [
  parent: number,
  start: string,
  end: string,
  history: number,
  definitions: number,
  activity: Omit<Activity, "history" | "definitions">,
];

export function packPart({ roots, start, end, ...part }: Part, ownCalls: PackedPart["ownCalls"]): PackedPart {
  const histories = new Map<History | undefined, number>();
  const lists = new Map<readonly ToolDefinition[] | undefined, number>();
  const queue = roots.map((node) => ({ node, parent: -1 }));
  const nodes: PackedNode[] = [];
  for (const { node, parent } of queue) {
    const { history, definitions, ...activity } = node.activity;
    const unlisted: History[] = [];
    for (let at = history; at && !histories.has(at); at = at.before) unlisted.push(at);
    for (const each of unlisted.reverse()) histories.set(each, histories.size);
    if (definitions && !lists.has(definitions)) lists.set(definitions, lists.size);
    for (const child of node.children) queue.push({ node: child, parent: nodes.length });
    const times = [String(node.start), String(node.end)] as const;
    nodes.push([parent, ...times, histories.get(history) ?? -1, lists.get(definitions) ?? -1, activity]);
  }
  return {
    ...part,
    start: String(start),
    end: String(end),
    nodes,
    histories: [...histories.keys()].flatMap((each) =>
      each ? [[each.message, histories.get(each.before) ?? -1]] : [],
    ),
    definitions: [...lists.keys()].filter((list) => list !== undefined),
    ownCalls,
  };
}

/** The parts of one group share `known`, so that equal histories are one object again. */
export function unpackPart(packed: PackedPart, known: QuickHistories): Part {
  const { traceId, conversationId, lone, orphaned } = packed;
  const histories: History[] = [];
  for (const [message, before] of packed.histories) histories.push(known.extend(histories[before], message));
  const nodes: SpanNode[] = [];
  for (const [parent, start, end, history, definitions, rest] of packed.nodes) {
    const activity = Object.assign(rest, { history: histories[history], definitions: packed.definitions[definitions] });
    const node = { traceId, start: BigInt(start), end: BigInt(end), activity, parent: undefined, children: [] };
    const above = nodes[parent];
    if (above) adopt(above, node);
    nodes.push(node);
  }
  const roots = nodes.filter(({ parent }) => !parent);
  return { traceId, conversationId, lone, orphaned, start: BigInt(packed.start), end: BigInt(packed.end), roots };
}
