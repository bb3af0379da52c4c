import { heldBytesOf, type Span } from "../../../traces/src/index.js";
import { callerLinkIn, conversationIdOf, observeSpan } from "../../../transcript/src/index.js";
import { RECEIVER_LIMITS } from "./limits.js";

export interface AssemblyOptions {
  readonly conversationKeys: readonly string[];
  readonly idleMillis: number;
  readonly maxHeldBytes: number;
}

/** Traces that share a conversation id or are linked. Nearly always that is one conversation. */
export interface Group {
  /** `trace ID` for each of its traces, and `conversation ID` for each of its conversations. */
  readonly names: Set<string>;
  readonly spans: Map<string, Span>;
  bytes: number;
  lastSpanAt: number;
}

export interface AssemblyEvents {
  /** A group that is `too slow` to judge is dropped, since each new span would have it judged again. */
  judge(group: Group): "too slow" | undefined;
  /** `early` says that it is dropped for lack of memory or as too slow, and not for its age. */
  drop(group: Group, early: boolean): void;
}

/** How many idle periods a conversation may wait if it never goes quiet, or a span's parent hasn't come. */
const PATIENCE = 10;
/** Roughly what it takes to group and index a trace. */
const TRACE_BYTES = 768;

/** Holds spans by conversation, and says when to judge each. */
export class Assembly {
  readonly #options: AssemblyOptions;
  readonly #events: AssemblyEvents;
  readonly #byName = new Map<string, Group>();
  /** The one that has been quiet for longest comes first. */
  readonly #groups = new Set<Group>();
  /** Those with spans that are still to be judged, and when the first of these came. */
  readonly #waiting = new Map<Group, number>();
  #bytes = 0;

  constructor(options: AssemblyOptions, events: AssemblyEvents) {
    this.#options = options;
    this.#events = events;
  }

  get open(): number {
    return this.#waiting.size;
  }

  get bytes(): number {
    return this.#bytes;
  }

  add({ spans }: { readonly spans: readonly Span[] }, now: number): void {
    for (const span of spans) this.#addSpan(span, now);
  }

  /** Drops conversations until the rest fit, those already judged first. It yields after each, to let requests in. */
  *evict(): Iterable<void> {
    for (const evenWaiting of [false, true]) {
      for (const group of this.#groups) {
        if (this.#bytes <= this.#options.maxHeldBytes) return;
        if (evenWaiting || !this.#waiting.has(group)) yield this.#drop(group, true);
      }
    }
  }

  /** Judges the conversations whose time has come. It yields after each, to let requests in. */
  *settle(now: number): Iterable<void> {
    const { idleMillis } = this.#options;
    for (const [group, since] of this.#waiting) {
      const overdue = now - since >= PATIENCE * idleMillis;
      if (!overdue && (now - group.lastSpanAt < idleMillis || isUnfinished(group))) continue;
      if (this.#judge(group) === "too slow") this.#drop(group, true);
      yield;
    }
    for (const group of this.#groups) {
      if (now - group.lastSpanAt < RECEIVER_LIMITS.keepMillis) break;
      if (!this.#waiting.has(group)) this.#drop(group, false);
    }
  }

  #addSpan(span: Span, now: number): void {
    const { conversationKeys } = this.#options;
    const ids = [span.attributes, span.resource].flatMap((each) => conversationIdOf(each, conversationKeys) ?? []);
    const names = [`trace ${span.traceId}`, ...ids.slice(0, 1).map((id) => `conversation ${id}`)];
    const key = span.traceId + span.spanId;
    const ofTrace = this.#byName.get(`trace ${span.traceId}`);
    // A gateway's span of a call is judged together with the trace that it, or the request above it, links to.
    const caller = callerLinkIn(span.traceId, span.links);
    const isItsCall = (each: Span): boolean =>
      (each === span || each.parentSpanId === span.spanId) && observeSpan(each)?.kind === "tool";
    if (caller && [span, ...(ofTrace?.spans.values() ?? [])].some(isItsCall)) names.push(`trace ${caller.traceId}`);
    const known = ofTrace?.spans.get(key);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= span.end) return;
    const group = this.#groupOf(names);
    const bytes = heldBytesOf(span) - (known ? heldBytesOf(known) : 0) + (ofTrace ? 0 : TRACE_BYTES);
    group.spans.set(key, span);
    group.bytes += bytes;
    this.#bytes += bytes;
    group.lastSpanAt = now;
    this.#groups.delete(group);
    this.#groups.add(group);
    if (!this.#waiting.has(group)) this.#waiting.set(group, now);
  }

  #groupOf(names: readonly string[]): Group {
    const found = [...new Set(names.flatMap((name) => this.#byName.get(name) ?? []))];
    const [largest, ...others] = found.sort((a, b) => b.spans.size - a.spans.size);
    const group: Group = largest ?? { names: new Set(), spans: new Map(), bytes: 0, lastSpanAt: 0 };
    for (const other of others) {
      for (const [key, span] of other.spans) group.spans.set(key, span);
      group.bytes += other.bytes;
      this.#groups.delete(other);
      this.#waiting.delete(other);
    }
    for (const name of [...names, ...others.flatMap((other) => [...other.names])]) {
      group.names.add(name);
      this.#byName.set(name, group);
    }
    return group;
  }

  #judge(group: Group): "too slow" | undefined {
    return this.#waiting.delete(group) ? this.#events.judge(group) : undefined;
  }

  #drop(group: Group, early: boolean): void {
    this.#judge(group);
    this.#groups.delete(group);
    for (const name of group.names) this.#byName.delete(name);
    this.#bytes -= group.bytes;
    this.#events.drop(group, early);
  }
}

/** A parent is exported after its children, so without it the agent may be in the middle of a slow step. */
function isUnfinished({ spans }: Group): boolean {
  for (const { traceId, parentSpanId } of spans.values())
    if (parentSpanId !== undefined && !spans.has(traceId + parentSpanId)) return true;
  return false;
}
