import { MultiDirectedGraph } from "graphology";
import {
  type ConversationEvent,
  countOf,
  type Decision,
  type EdgeKind,
  edgesAmong,
  isSource,
  isStopped,
  nameOf,
  type PathStep,
  plainText,
  type StepSpan,
} from "../../../core/src/index.js";
import { plansInForce } from "../replay/plans-in-force.js";
import { rebuild } from "../replay/rebuild.js";
import type { ExplainOptions } from "./explain-calls.js";

interface JudgedCall {
  readonly call: number;
  readonly decision: Decision;
  readonly span: StepSpan | undefined;
}

interface Link {
  readonly from: number;
  readonly to: number;
  readonly kind: EdgeKind;
  readonly via?: string | undefined;
  /** How many events between its two ends are skipped. */
  readonly skipped?: number | undefined;
}

/** More would be a blur in any graph tool, and the edges can grow with the square of the events. */
const MAX_NODES = 1000;
const MAX_EDGES_TO_A_NODE = 10;
const MAX_NAME_CHARACTERS = 80;
const COLORS = { stopped: "#d62728", unknown: "#9467bd", allowed: "#2ca02c", source: "#ff7f0e", other: "#aaaaaa" };
/** Events run down the page, in a column for each kind. */
const COLUMNS = { input: 0, model: 150, call: 300, result: 450 };
const ROW_HEIGHT = 40;

/**
 * A conversation's graph with its verdicts, as the text of a file. The path to `call` is marked, or else the path to
 * each stopped call. The file holds no content: an edge for a shared identifier says `email`, and not the address.
 */
export async function explainedGraph(
  { conversation, policy, plans = [], call: wanted }: ExplainOptions,
  format: "gexf" | "json",
): Promise<{ text: string; leftOut: number }> {
  const {
    graph: { events },
    calls,
  } = rebuild(conversation, policy, plansInForce(conversation, plans).schedule);
  const callSteps = conversation.steps.filter((step) => step.kind === "call");
  const judged = new Map(
    calls.map(({ event, decision }, call) => [event.seq, { call, decision, span: callSteps[call]?.span }]),
  );
  const marked = [...judged].filter(([, { call, decision }]) =>
    wanted === undefined ? isStopped(decision) : call === wanted,
  );
  const onPaths = new Set(marked.flatMap(([seq, { decision }]) => [seq, ...decision.path.map((step) => step.seq)]));
  const kept = eventsToKeep(events, onPaths, marked[0]?.[0] ?? 0);
  const leftOut = events.length - kept.length;

  const graph = new MultiDirectedGraph();
  graph.replaceAttributes({
    creator: "spangate",
    description: `${shortName(conversation.id)}${leftOut > 0 ? `, without ${countOf(leftOut, "event")}` : ""}`,
  });
  for (const [row, event] of kept.entries()) {
    const place = { x: COLUMNS[event.kind], y: (kept.length - row) * ROW_HEIGHT };
    graph.addNode(event.seq, { ...nodeOf(event, judged.get(event.seq), onPaths.has(event.seq)), ...place });
  }
  const addEdge = ({ from, to, kind, via, skipped }: Link, onPath: boolean): void => {
    const key = `${from}-${to}-${kind}`;
    if (!graph.hasNode(from) || !graph.hasNode(to) || graph.hasEdge(key)) return;
    if (!onPath && via !== undefined && graph.inDegree(to) >= MAX_EDGES_TO_A_NODE) return;
    const label = `${kind}${via ? ` (${shortName(via)})` : ""}${skipped ? `, past ${countOf(skipped, "event")}` : ""}`;
    const look = onPath ? { color: COLORS.stopped, weight: 4 } : { color: COLORS.other, weight: 1 };
    graph.addEdgeWithKey(key, from, to, { label, kind, edgeKind: kind, onPath, ...look });
  };
  for (const link of marked.flatMap(([, { decision }]) => linksAlong(decision.path))) addEdge(link, true);
  for (const [row, { seq }] of kept.entries()) {
    const from = kept[row - 1]?.seq;
    if (from !== undefined) addEdge({ from, to: seq, kind: "sequence", skipped: seq - from - 1 }, false);
  }
  for (const { from, to, kind, key } of edgesAmong(kept)) {
    // An identifier's key is its type, a colon and its value.
    const via = kind === "identifier" ? (/^([\w-]+):/.exec(key ?? "")?.[1] ?? "") : kind === "state" ? "" : undefined;
    addEdge({ from, to, kind, via }, false);
  }
  const text = format === "gexf" ? (await import("./gexf.js")).gexfOf(graph) : JSON.stringify(graph.export());
  return { text: `${text}\n`, leftOut };
}

/**
 * At most `MAX_NODES` events, in their order. Events on a marked path are chosen first, then the nearest to `focus`.
 */
function eventsToKeep(
  events: readonly ConversationEvent[],
  onPaths: ReadonlySet<number>,
  focus: number,
): ConversationEvent[] {
  const around = events.toSorted((a, b) => Math.abs(a.seq - focus) - Math.abs(b.seq - focus)).map(({ seq }) => seq);
  const kept = new Set([...new Set([...onPaths, ...around])].slice(0, MAX_NODES));
  return events.filter(({ seq }) => kept.has(seq));
}

function nodeOf(event: ConversationEvent, judged: JudgedCall | undefined, onPath: boolean): object {
  const name = shortName(nameOf(event));
  const common = { seq: event.seq, event: event.kind, name, untrusted: isSource(event), onPath, size: onPath ? 14 : 8 };
  if (!judged) {
    const label = { input: `input ${name}`, model: "model turn", call: name, result: `result of ${name}` }[event.kind];
    return { label: `#${event.seq} ${label}`, ...common, color: isSource(event) ? COLORS.source : COLORS.other };
  }
  const { call, decision, span } = judged;
  const { verdict, rule, sensitive, reason } = decision;
  const isPlain = verdict === "allow" && !sensitive;
  const color = isStopped(decision) ? COLORS.stopped : verdict === "unknown" ? COLORS.unknown : COLORS.allowed;
  return {
    label: `#${event.seq} call ${call}, ${name}${isPlain ? "" : `: ${verdict}`}`,
    ...common,
    ...{ call, verdict, rule, sensitive, reason: plainText(reason), traceId: span?.traceId, spanId: span?.spanId },
    color: isPlain ? COLORS.other : color,
  };
}

function linksAlong(path: readonly PathStep[]): Link[] {
  return path.flatMap(({ seq: to, edge: kind, via, skipped }, at) => {
    const from = path[at - 1]?.seq;
    return from === undefined || kind === undefined ? [] : { from, to, kind, via, skipped };
  });
}

/** XML can't hold most control characters, even escaped, so they are spelled out. */
function shortName(name: string): string {
  return plainText(name.length > MAX_NAME_CHARACTERS ? `${name.slice(0, MAX_NAME_CHARACTERS)}…` : name);
}
