import {
  ANY_KEY,
  type ConversationEvent,
  type Edge,
  EventGraph,
  edgesAmong,
  isSink,
  nameOf,
  typeOf,
} from "../../../core/src/index.js";
import type { Timeline, TimelineEdge } from "./summary.js";

const MAX_EVENTS = 60;
const MAX_SHORTCUTS = 80;

/** What it takes to draw a conversation around one pair, with nothing of its content. */
export function timelineOf(
  events: readonly ConversationEvent[],
  sources: readonly ConversationEvent[],
  source: number,
  sink: number,
): Timeline {
  const wholePath = shortestPath(events, source, sink);
  const window = windowAround([source, ...wholePath.map(({ to }) => to)], events.length);
  const shown = events.filter(({ seq }) => window.has(seq));
  const path = wholePath.filter(({ from, to }) => window.has(from) && window.has(to));
  const shortcuts = new Map<string, TimelineEdge>();
  for (const edge of [...path, ...Array.from(edgesAmong(shown), (edge) => drawn(edge, edge.to))]) {
    const key = `${edge.from} ${edge.to} ${edge.kind}`;
    // An edge between neighbours is worth drawing only if it shows a shared identifier or state key.
    const tells = edge.to - edge.from > 1 || edge.kind === "identifier" || edge.kind === "state";
    if (tells && window.has(edge.from) && !shortcuts.has(key)) shortcuts.set(key, edge);
  }
  const sourceSet = new Set(sources);
  return {
    source,
    sink,
    totalEvents: events.length,
    events: shown.map((event) => ({
      seq: event.seq,
      kind: event.kind,
      name: nameOf(event),
      source: sourceSet.has(event),
      sink: isSink(event),
    })),
    shortcuts: [...shortcuts.values()].slice(0, MAX_SHORTCUTS),
    omittedShortcuts: Math.max(0, shortcuts.size - MAX_SHORTCUTS),
    path,
  };
}

/** Runs the gate's own search on a copy of the events in which `source` is the only source. */
function shortestPath(events: readonly ConversationEvent[], source: number, sink: number): TimelineEdge[] {
  const graph = new EventGraph();
  for (const event of events.slice(0, sink + 1)) {
    graph.add("trust" in event ? { ...event, trust: event.seq === source ? "untrusted" : "trusted" } : event);
  }
  const path: TimelineEdge[] = [];
  let to = sink;
  for (let edge = graph.shortestEdge(to, "influence"); edge; edge = graph.shortestEdge(to, "influence")) {
    path.push(drawn(edge, to));
    to = edge.from;
  }
  return path.reverse();
}

/** The path's events, or those at its two ends, and then their neighbours while there is room. */
function windowAround(path: readonly number[], total: number): Set<number> {
  const half = MAX_EVENTS / 2;
  const window = new Set(path.length > MAX_EVENTS ? [...path.slice(0, half), ...path.slice(-half)] : path);
  // A set's iterator also visits what is added on the way, so this spreads outwards evenly.
  for (const seq of window) {
    for (const next of [seq - 1, seq + 1]) if (next >= 0 && next < total && window.size < MAX_EVENTS) window.add(next);
  }
  return window;
}

function drawn({ from, kind, key = ANY_KEY }: Edge, to: number): TimelineEdge {
  const typed = kind === "identifier" && key.includes(":");
  return { from, to, kind, ...(typed && { identifierType: typeOf(key) }) };
}
