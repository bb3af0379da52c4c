import { typeOf } from "../identifiers/identifiers.js";
import { LIMITS } from "../limits.js";
import {
  type CallEvent,
  type ConversationEvent,
  type DistanceKind,
  type EdgeKind,
  isSource,
  nameOf,
} from "./events.js";
import { KeyTable, keysOffered, keysSought, type Seeker } from "./key-table.js";

/** An edge into an event. */
export interface Edge {
  readonly from: number;
  readonly kind: EdgeKind;
  /** The identifier or state key behind it. */
  readonly key?: string | undefined;
}

/** Hops from the nearest source, which may be another one for each kind. */
export interface Distances extends Readonly<Record<DistanceKind, number>> {
  /** Sequence less influence distance for the source nearest by influence, the earliest on a tie. */
  readonly gap: number;
}

/** One event on the way from a source to a call. It names no identifier, so it is safe to log. */
export interface PathStep {
  readonly seq: number;
  readonly event: "input" | "model" | "call" | "result";
  /** The tool, the input's name or the role. */
  readonly name: string;
  /** The edge that led here. The source has none. */
  readonly edge?: EdgeKind;
  /** The identifier's type, on an identifier edge. */
  readonly via?: string;
  /** How many events before this one the path leaves out. */
  readonly skipped?: number;
}

/** The last edge of a shortest path to an event, with that path's length and start. */
interface Reach {
  readonly hops: number;
  readonly source: number;
  readonly edge: Edge | undefined;
}

/** By `seq`. An event that no source precedes has none. */
type Reaches = (Reach | undefined)[];

type GraphKind = Exclude<DistanceKind, "sequence">;
/** The events that offer one key: the latest, and the one nearest to a source in each graph. */
type Offers = Readonly<Record<GraphKind | "latest", number>>;

const NO_EDGES: readonly Edge[] = [];

/** A conversation's events with their nearest sources. Every edge points forward, so these are final once added. */
export class EventGraph {
  readonly #events: ConversationEvent[] = [];
  readonly #reach: Record<GraphKind, Reaches> = { influence: [], conservative: [] };
  readonly #latestSource: number[] = [];
  readonly #offers = new KeyTable<Offers>(LIMITS.keysPerConversation);
  /** For each tool, the least distances among its calls that were stopped since the user's last message. */
  readonly #stopped = new Map<string, Record<DistanceKind, number>>();

  get events(): readonly ConversationEvent[] {
    return this.#events;
  }

  add(event: ConversationEvent): void {
    const { seq } = event;
    const source = isSource(event);
    this.#events.push(event);
    this.#latestSource.push(source ? seq : (this.#latestSource.at(-1) ?? -1));
    const start = source ? { hops: 0, source: seq, edge: undefined } : undefined;
    const { influence, conservative } = this.#reach;
    influence.push(start ?? this.#nearest(event, "influence"));
    conservative.push(start ?? this.#nearest(event, "conservative"));
    if (keysOffered(event).length > 0) this.#offer(event);
    if (event.kind === "input" && event.role === "user" && this.#stopped.size > 0) this.#stopped.clear();
    if (event.kind === "result" && event.outcome === "stopped") this.#noteStopped(event.tool, event.call);
  }

  /** The distance of the nearest stopped call that a new call of this tool would be retrying. */
  retriedDistance(tool: string, kind: DistanceKind): number | undefined {
    return this.#stopped.get(tool)?.[kind];
  }

  /** Undefined when no source precedes the event. */
  distances(seq: number): Distances | undefined {
    const influence = this.#reach.influence[seq];
    const conservative = this.#reach.conservative[seq];
    if (!influence || !conservative) return undefined;
    return {
      sequence: seq - (this.#latestSource[seq] ?? 0),
      influence: influence.hops,
      conservative: conservative.hops,
      gap: seq - influence.source - influence.hops,
    };
  }

  /** The shortest path from a source to the event. A very long one keeps its source and its last steps. */
  path(seq: number, kind: DistanceKind): PathStep[] {
    const end = this.#reachOf(seq, kind);
    if (!end) return [];
    const steps: PathStep[] = [];
    let at = seq;
    for (let edge = end.edge; edge && steps.length < LIMITS.pathSteps - 1; edge = this.#reachOf(at, kind)?.edge) {
      const step: { -readonly [Key in keyof PathStep]: PathStep[Key] } = this.#step(at);
      const skipped = steps.length === LIMITS.pathSteps - 2 ? end.hops - steps.length - 1 : 0;
      step.edge = edge.kind;
      if (edge.kind === "identifier") step.via = typeOf(edge.key ?? "");
      if (skipped > 0) step.skipped = skipped;
      steps.push(step);
      at = edge.from;
    }
    steps.push(this.#step(end.source));
    return steps.reverse();
  }

  /**
   * A path from an earlier input or result: by an identifier that it shares with the call, or else along the
   * transcript.
   */
  pathFrom(source: number, call: CallEvent): PathStep[] | undefined {
    const start = this.#events[source];
    if (source >= call.model || (start?.kind !== "input" && start?.kind !== "result")) return undefined;
    const offered = new Set(start.identifiers);
    const shared = call.identifiers.find((identifier) => offered.has(identifier));
    if (shared !== undefined)
      return [this.#step(source), { ...this.#step(call.seq), edge: "identifier", via: typeOf(shared) }];
    const skipped = call.model - source - 1;
    return [
      this.#step(source),
      { ...this.#step(call.model), edge: "sequence", ...(skipped > 0 && { skipped }) },
      { ...this.#step(call.seq), edge: "batch" },
    ];
  }

  /** The last edge of the shortest path to the event. */
  shortestEdge(seq: number, kind: DistanceKind): Edge | undefined {
    return this.#reachOf(seq, kind)?.edge;
  }

  /** Some of the edges into the event: for each key, those from the events nearest to a source and from the latest. */
  keyedEdges(event: Seeker): readonly Edge[] {
    if (keysSought(event).length === 0) return NO_EDGES;
    const edges: (Edge & { hops: number })[] = [];
    this.#offers.seek(event, (offers, kind, key) => {
      const add = (from: number): number =>
        edges.push({ from, kind, key, hops: this.#reach.influence[from]?.hops ?? Number.MAX_SAFE_INTEGER });
      const { influence, conservative, latest } = offers;
      add(influence);
      if (conservative !== influence) add(conservative);
      if (latest !== influence && latest !== conservative) add(latest);
    });
    return edges.length < 2 ? edges : edges.sort((a, b) => a.hops - b.hops);
  }

  #noteStopped(tool: string, call: number): void {
    const distances = this.distances(call);
    if (!distances) return;
    const least = (kind: DistanceKind): number =>
      Math.min(distances[kind], (this.#stopped.get(tool) ?? distances)[kind]);
    this.#stopped.set(tool, {
      sequence: least("sequence"),
      influence: least("influence"),
      conservative: least("conservative"),
    });
  }

  #reachOf(seq: number, kind: DistanceKind): Reach | undefined {
    if (kind === "influence") return this.#reach.influence[seq];
    if (kind === "conservative") return this.#reach.conservative[seq];
    const source = this.#latestSource[seq] ?? -1;
    if (source < 0) return undefined;
    return source === seq
      ? { hops: 0, source, edge: undefined }
      : { hops: seq - source, source, edge: { from: seq - 1, kind } };
  }

  #nearest(event: ConversationEvent, graph: GraphKind): Reach | undefined {
    const reach = graph === "influence" ? this.#reach.influence : this.#reach.conservative;
    // On a tie the first edge wins, so the ones that explain more come first.
    let best = keysSought(event).length > 0 ? this.#nearestByKey(event, graph) : undefined;
    if (event.kind === "call") best = shorter(best, reach, event.model, "batch");
    if (event.kind === "result" && graph === "influence") best = shorter(best, reach, event.call, "result");
    return event.seq > 0 ? shorter(best, reach, event.seq - 1, "sequence") : best;
  }

  #nearestByKey(event: ConversationEvent, graph: GraphKind): Reach | undefined {
    let best: Reach | undefined;
    this.#offers.seek(event, (offers, kind, key) => {
      best = shorter(best, this.#reach[graph], offers[graph], kind, key);
    });
    return best;
  }

  #offer(event: ConversationEvent): void {
    const { seq } = event;
    const { influence, conservative } = this.#reach;
    const first = { latest: seq, influence: seq, conservative: seq };
    this.#offers.offer(event, (earlier) =>
      earlier
        ? {
            latest: seq,
            influence: nearerOf(influence, earlier.influence, seq),
            conservative: nearerOf(conservative, earlier.conservative, seq),
          }
        : first,
    );
  }

  #step(seq: number): PathStep {
    const event = this.#events[seq];
    if (!event) throw new RangeError(`The conversation has no event ${seq}.`);
    return { seq, event: event.kind, name: nameOf(event) };
  }
}

/** The shorter of `best` and the path that ends with this edge. */
function shorter(
  best: Reach | undefined,
  reach: Reaches,
  from: number,
  kind: EdgeKind,
  key?: string,
): Reach | undefined {
  const before = reach[from];
  if (!before || !isNearer(before.hops + 1, before.source, best)) return best;
  return { hops: before.hops + 1, source: before.source, edge: { from, kind, key } };
}

/** Which of two events is nearer to a source. */
function nearerOf(reach: Reaches, earlier: number, later: number): number {
  const ofLater = reach[later];
  return ofLater && isNearer(ofLater.hops, ofLater.source, reach[earlier]) ? later : earlier;
}

function isNearer(hops: number, source: number, other: Reach | undefined): boolean {
  return !other || hops < other.hops || (hops === other.hops && source < other.source);
}
