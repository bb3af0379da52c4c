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
export interface PackedPart {
  readonly facts: Omit<Part, "roots" | "start" | "end">;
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

export function packPart({ start, end, roots, ...facts }: Part): PackedPart {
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
    const shared = [indexIn(histories, history), indexIn(lists, definitions)] as const;
    nodes.push([parent, String(node.start), String(node.end), ...shared, activity, node.caller]);
  }
  return {
    facts,
    start: String(start),
    end: String(end),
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
  // Packing keeps equal histories together within a part, so a lone part needs no table.
  const known = all.length > 1 ? new Histories() : undefined;
  return new Map(all.map(({ order, value }) => [unpackPart(value, known), order]));
}

function unpackPart(packed: PackedPart, known: Histories | undefined): Part {
  const { traceId } = packed.facts;
  const histories: History[] = [];
  for (const [messageAt, beforeAt] of packed.histories) {
    const message = packed.messages[messageAt] as Message;
    const before = histories[beforeAt];
    histories.push(known?.extend(before, message) ?? { message, before });
  }
  const nodes: SpanNode[] = [];
  for (const [parent, start, end, history, definitions, rest, caller] of packed.nodes) {
    const activity = Object.assign(rest, { history: histories[history], definitions: packed.definitions[definitions] });
    const node: SpanNode = {
      traceId,
      start: BigInt(start),
      end: BigInt(end),
      activity,
      parent: undefined,
      children: [],
    };
    const above = nodes[parent];
    if (above) adopt(above, node);
    if (caller) node.caller = caller;
    nodes.push(node);
  }
  const roots = nodes.filter(({ parent }) => !parent);
  return Object.assign(packed.facts, { start: BigInt(packed.start), end: BigInt(packed.end), roots });
}

/** Lists the item if it is new. */
function indexIn<Item>(listed: Map<Item, number>, item: Item | undefined): number {
  if (item === undefined) return -1;
  if (!listed.has(item)) listed.set(item, listed.size);
  return listed.get(item) ?? -1;
}
