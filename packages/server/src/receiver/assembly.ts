import { heldBytesOf, type Span } from "../../../traces/src/index.js";
import { callerLinkIn, conversationIdOf, observeSpan } from "../../../transcript/src/index.js";
import type { Batch } from "./batch.js";
import { RECEIVER_LIMITS } from "./limits.js";

export interface AssemblyOptions {
  readonly conversationKeys: readonly string[];
  readonly idleMillis: number;
  readonly maxHeldBytes: number;
}

/** Traces that share a conversation id or are linked. Nearly always that is one conversation. */
export interface Group {
  /** Its trace and conversation ids. */
  readonly links: Set<string>;
  readonly spans: Map<string, Span>;
  bytes: number;
  lastSpanAt: number;
  /** Undefined when all its spans have been judged. */
  waitingSince: number | undefined;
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
  readonly #byLink = new Map<string, Group>();
  /** The one that has been quiet for longest comes first. */
  readonly #groups = new Set<Group>();
  readonly #waiting = new Set<Group>();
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

  add({ spans }: Pick<Batch, "spans">, now: number): void {
    for (const span of spans) this.#addSpan(span, now);
  }

  /** Drops conversations until the rest fit, those already judged first, pausing after each. */
  *evict(): Iterable<void> {
    for (const evenWaiting of [false, true]) {
      for (const group of this.#groups) {
        if (this.#bytes <= this.#options.maxHeldBytes) return;
        if (evenWaiting || !this.#waiting.has(group)) yield this.#drop(group, true);
      }
    }
  }

  /** Judges the conversations whose time has come, pausing after each. */
  *settle(now: number): Iterable<void> {
    const { idleMillis } = this.#options;
    for (const group of this.#waiting) {
      const overdue = now - (group.waitingSince ?? now) >= PATIENCE * idleMillis;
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
    const links = [`trace ${span.traceId}`, ...ids.slice(0, 1).map((id) => `conversation ${id}`)];
    // A gateway's span of a call is judged together with the trace that it links to.
    const caller = callerLinkIn(span.traceId, span.links);
    if (caller && observeSpan(span)?.kind === "tool") links.push(`trace ${caller.traceId}`);
    const key = span.traceId + span.spanId;
    const ofTrace = this.#byLink.get(`trace ${span.traceId}`);
    const known = ofTrace?.spans.get(key);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= span.end) return;
    const group = this.#groupOf(links);
    const bytes = heldBytesOf(span) - (known ? heldBytesOf(known) : 0) + (ofTrace ? 0 : TRACE_BYTES);
    group.spans.set(key, span);
    group.bytes += bytes;
    this.#bytes += bytes;
    group.lastSpanAt = now;
    group.waitingSince ??= now;
    this.#groups.delete(group);
    this.#groups.add(group);
    this.#waiting.add(group);
  }

  #groupOf(links: readonly string[]): Group {
    const found = [...new Set(links.flatMap((link) => this.#byLink.get(link) ?? []))];
    const [group = emptyGroup(), ...others] = found.sort((a, b) => b.spans.size - a.spans.size);
    for (const other of others) {
      for (const [key, span] of other.spans) group.spans.set(key, span);
      group.bytes += other.bytes;
      this.#groups.delete(other);
      this.#waiting.delete(other);
    }
    for (const link of [...links, ...others.flatMap((other) => [...other.links])]) {
      group.links.add(link);
      this.#byLink.set(link, group);
    }
    return group;
  }

  #judge(group: Group): "too slow" | undefined {
    group.waitingSince = undefined;
    return this.#waiting.delete(group) ? this.#events.judge(group) : undefined;
  }

  #drop(group: Group, early: boolean): void {
    this.#judge(group);
    this.#groups.delete(group);
    for (const link of group.links) this.#byLink.delete(link);
    this.#bytes -= group.bytes;
    this.#events.drop(group, early);
  }
}

function emptyGroup(): Group {
  return { links: new Set(), spans: new Map(), bytes: 0, lastSpanAt: 0, waitingSince: undefined };
}

/** A parent is exported after its children, so without it the agent may be in the middle of a slow step. */
function isUnfinished({ spans }: Group): boolean {
  for (const { traceId, parentSpanId } of spans.values())
    if (parentSpanId !== undefined && !spans.has(traceId + parentSpanId)) return true;
  return false;
}
