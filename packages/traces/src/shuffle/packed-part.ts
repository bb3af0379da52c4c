import {
  type Activity,
  adopt,
  Histories,
  type History,
  type Message,
  type Part,
  type SpanNode,
  type ToolDefinition,
} from "../../../transcript/src/index.js";

/** A part as JSON. What its spans share is listed once and named by its index, which is -1 for none. */
export interface PackedPart extends Omit<Part, "roots" | "start" | "end"> {
  readonly start: string;
  readonly end: string;
  readonly nodes: readonly PackedNode[];
  readonly messages: readonly Message[];
  readonly histories: readonly (readonly [message: number, before: number])[];
  readonly definitions: readonly (readonly ToolDefinition[])[];
}

type PackedNode = readonly [
  parent: number,
  start: string,
  end: string,
  history: number,
  definitions: number,
  activity: Activity,
  caller: SpanNode["caller"] | null,
];

export function packPart({ traceId, conversationId, start, end, lone, orphaned, ownCalls, roots }: Part): PackedPart {
  const messages = new Map<Message, number>();
  const histories = new Map<History, number>();
  const lists = new Map<readonly ToolDefinition[], number>();
  const queue = roots.map((node) => ({ node, parent: -1 }));
  const nodes: PackedNode[] = [];
  for (const { node, parent } of queue) {
    const { history, definitions } = node.activity;
    const unlisted: History[] = [];
    for (let at = history; at && !histories.has(at); at = at.before) unlisted.push(at);
    for (const each of unlisted.reverse()) indexIn(histories, each);
    for (const child of node.children) queue.push({ node: child, parent: nodes.length });
    const activity = { ...node.activity, history: undefined, definitions: undefined };
    const times = [String(node.start), String(node.end)] as const;
    nodes.push([
      parent,
      times[0],
      times[1],
      indexIn(histories, history),
      indexIn(lists, definitions),
      activity,
      node.caller,
    ]);
  }
  return {
    traceId,
    conversationId,
    start: String(start),
    end: String(end),
    lone,
    orphaned,
    ownCalls,
    nodes,
    histories: Array.from(histories.keys(), (each) => [
      indexIn(messages, each.message),
      indexIn(histories, each.before),
    ]),
    messages: [...messages.keys()],
    definitions: [...lists.keys()],
  };
}

/** The parts of one group, each with its order. Equal histories are one object again. */
export function unpackParts(records: Iterable<{ order: string; value: PackedPart }>): Map<Part, string> {
  const all = [...records];
  // Within one part they already are.
  const known = all.length > 1 ? new Histories() : undefined;
  return new Map(all.map(({ order, value }) => [unpackPart(value, known), order]));
}

function unpackPart(packed: PackedPart, known: Histories | undefined): Part {
  const { traceId, conversationId, lone, orphaned, ownCalls } = packed;
  const histories: History[] = [];
  for (const [messageAt, beforeAt] of packed.histories) {
    const message = packed.messages[messageAt] as Message;
    const before = itemAt(histories, beforeAt);
    histories.push(known?.extend(before, message) ?? { message, before });
  }
  const nodes: SpanNode[] = [];
  for (const [parent, start, end, history, definitions, rest, caller] of packed.nodes) {
    const activity = Object.assign(rest, {
      history: itemAt(histories, history),
      definitions: itemAt(packed.definitions, definitions),
    });
    const node: SpanNode = {
      traceId,
      start: BigInt(start),
      end: BigInt(end),
      activity,
      parent: undefined,
      children: [],
    };
    const above = itemAt(nodes, parent);
    if (above) adopt(above, node);
    if (caller) node.caller = caller;
    nodes.push(node);
  }
  const roots = nodes.filter(({ parent }) => !parent);
  const [start, end] = [BigInt(packed.start), BigInt(packed.end)];
  return { traceId, conversationId, start, end, lone, orphaned, ownCalls, roots };
}

/** Lists the item if it is new. */
function indexIn<Item>(listed: Map<Item, number>, item: Item | undefined): number {
  if (item === undefined) return -1;
  if (!listed.has(item)) listed.set(item, listed.size);
  return listed.get(item) ?? -1;
}

function itemAt<Item>(items: readonly Item[], index: number): Item | undefined {
  return index < 0 ? undefined : items[index];
}
