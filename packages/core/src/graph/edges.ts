import type { Edge } from "./event-graph.js";
import type { ConversationEvent } from "./events.js";
import { KeyTable } from "./key-table.js";

/** Every edge that leads to one of the events. There can be events squared of them, so the gate never lists them. */
export function* edgesAmong(events: readonly ConversationEvent[]): Iterable<Edge & { readonly to: number }> {
  const offers = new KeyTable<number[]>();
  for (const event of events) {
    const to = event.seq;
    const edges: (Edge & { to: number })[] = to > 0 ? [{ from: to - 1, to, kind: "sequence" }] : [];
    if (event.kind === "call") edges.push({ from: event.model, to, kind: "batch" });
    if (event.kind === "result") edges.push({ from: event.call, to, kind: "result" });
    offers.seek(event, (offered, kind, key) => {
      for (const from of offered) edges.push({ from, to, kind, key });
    });
    offers.offer(event, (offered = []) => {
      // The table may apply an offer again.
      if ((offered.at(-1) ?? -1) < to) offered.push(to);
      return offered;
    });
    yield* edges;
  }
}
