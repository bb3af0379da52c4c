import type { ConversationEvent, EdgeKind } from "./events.js";
import { KeyTable } from "./key-table.js";

/** The edges of each graph, beside the `sequence` edges that every graph has. */
export const GRAPH_EDGES = {
  influence: ["batch", "result", "identifier", "state"],
  conservative: ["batch", "identifier", "state"],
} as const satisfies Record<string, readonly EdgeKind[]>;

/**
 * The hops from one event to each later one, along `sequence` edges and those of the given kinds. The distance to
 * event `seq` stands at `seq - source`.
 */
export function hopsFrom(events: readonly ConversationEvent[], source: number, kinds: readonly EdgeKind[]): Int32Array {
  const hops = new Int32Array(events.length - source);
  const offers = new KeyTable<number>();
  const through = (from: number, kind: EdgeKind): number =>
    (kinds.includes(kind) ? (hops[from - source] ?? Number.POSITIVE_INFINITY) : Number.POSITIVE_INFINITY) + 1;
  for (const event of events.slice(source)) {
    let best = event.seq === source ? 0 : (hops[event.seq - source - 1] ?? 0) + 1;
    if (event.kind === "call") best = Math.min(best, through(event.model, "batch"));
    if (event.kind === "result") best = Math.min(best, through(event.call, "result"));
    offers.seek(event, (offered, kind) => {
      if (kinds.includes(kind)) best = Math.min(best, offered + 1);
    });
    hops[event.seq - source] = best;
    offers.offer(event, (offered = best) => Math.min(offered, best));
  }
  return hops;
}
