import { LRUCache } from "lru-cache";
import type { HeldSpan } from "./held-span.js";
import { RECEIVER_LIMITS } from "./limits.js";

export interface AssemblyOptions {
  readonly idleMillis: number;
  readonly maxHeldBytes: number;
}

/** Traces that share a conversation id or are linked. Nearly always that is one conversation. */
export interface Group {
  /** `trace ID` for each of its traces, and `conversation ID` for each of its conversations. */
  readonly names: Set<string>;
  readonly spans: Map<string, HeldSpan>;
  /** The keys of the spans that are the parent of a tool call's span. */
  readonly aboveCalls: Set<string>;
  /** The `service.name` of its first span. */
  readonly service: string | undefined;
  bytes: number;
  lastSpanAt: number;
}

export interface AssemblyEvents {
  /**
   * Judges the spans that the group has now, and then calls `done`. A group that is `too costly` is dropped, since each
   * new span would have it judged again.
   */
  judge(group: Group, done: (outcome?: "too costly") => void): void;
  /** `early` says that it is dropped for lack of memory or as too costly, and not for its age. */
  drop(group: Group, early: boolean): void;
}

/** A conversation that never goes quiet, or still lacks spans, is judged anyway after this many `--idle` periods. */
const PATIENCE = 10;
/** Roughly the memory that grouping and indexing one trace takes, beyond its spans. */
const TRACE_BYTES = 1024;
const MAX_LOGGING_SERVICES = 10_000;

/** Holds spans by conversation, and says when to judge each. */
export class Assembly {
  readonly #options: AssemblyOptions;
  readonly #events: AssemblyEvents;
  readonly #byName = new Map<string, Group>();
  /** The one that has been quiet for longest comes first. */
  readonly #groups = new Set<Group>();
  /** The groups that have unjudged spans, each with the time when the first such span came. */
  readonly #waiting = new Map<Group, number>();
  /** How many threads are judging each group: two, if it was evicted while the first one ran. */
  readonly #judging = new Map<Group, number>();
  /** The services that have sent their messages as log records. */
  readonly #logging = new LRUCache<string, true>({ max: MAX_LOGGING_SERVICES });
  readonly #bytesByService = new Map<string | undefined, number>();
  #bytes = 0;

  constructor(options: AssemblyOptions, events: AssemblyEvents) {
    this.#options = options;
    this.#events = events;
  }

  get open(): number {
    return this.#waiting.size + [...this.#judging.keys()].filter((group) => !this.#waiting.has(group)).length;
  }

  get bytes(): number {
    return this.#bytes;
  }

  add(span: HeldSpan, now: number): void {
    const { traceId, conversationId, callerTraceId, kind } = span;
    const key = traceId + span.spanId;
    const ofTrace = this.#byName.get(`trace ${traceId}`);
    const known = ofTrace?.spans.get(key);
    // A span that was exported while it ran comes again when it ends.
    if (known && known.end >= span.end) return;
    const names = [`trace ${traceId}`];
    if (conversationId !== undefined) names.push(`conversation ${conversationId}`);
    // An MCP gateway records a call in its own trace, with a link to the agent's. The two traces are judged together.
    if (callerTraceId && (kind === "tool call" || ofTrace?.aboveCalls.has(key))) names.push(`trace ${callerTraceId}`);
    const group = this.#groupOf(names, span.service);
    const bytes = span.bytes - (known?.bytes ?? 0) + (ofTrace ? 0 : TRACE_BYTES);
    group.spans.set(key, span);
    if (kind === "tool call" && span.parentSpanId) group.aboveCalls.add(traceId + span.parentSpanId);
    if (kind === "logged prompt" || kind === "logged answer") this.#logging.set(span.service ?? "", true);
    group.bytes += bytes;
    this.#countBytes(group, bytes);
    group.lastSpanAt = now;
    this.#groups.delete(group);
    this.#groups.add(group);
    if (!this.#waiting.has(group)) this.#waiting.set(group, now);
  }

  /**
   * Drops conversations until the rest fit, and yields after each. Those already judged go first. Then goes one that
   * alone takes half of the room, and then those of a service that does, so that one large export doesn't cut short the
   * conversations of other services. Within each kind the quietest goes first.
   */
  *evict(): Iterable<void> {
    const { maxHeldBytes } = this.#options;
    const inOrder: ((group: Group) => boolean)[] = [
      (group) => !this.#waiting.has(group),
      ({ bytes }) => bytes > maxHeldBytes / 2,
      ({ service }) => (this.#bytesByService.get(service) ?? 0) > maxHeldBytes / 2,
      () => true,
    ];
    for (const mayGo of inOrder) {
      for (const group of this.#groups) {
        if (this.#bytes <= maxHeldBytes) return;
        if (mayGo(group)) yield this.#drop(group, true);
      }
    }
  }

  /** Starts judging the conversations that have gone quiet, or have waited too long. It yields after each. */
  *settle(now: number): Iterable<void> {
    const { idleMillis } = this.#options;
    for (const [group, since] of this.#waiting) {
      if (this.#judging.has(group)) continue;
      const overdue = now - since >= PATIENCE * idleMillis;
      if (overdue || (now - group.lastSpanAt >= idleMillis && this.#isWhole(group))) yield this.#judge(group);
    }
    for (const group of this.#groups) {
      if (now - group.lastSpanAt < RECEIVER_LIMITS.keepMillis) break;
      if (!this.#waiting.has(group)) this.#drop(group, false);
    }
  }

  /**
   * A parent is exported after its children, so without it the agent may be in the middle of a slow step. Logs have an
   * exporter of their own, so a service that logs its messages may not yet have sent those of a model call.
   */
  #isWhole({ spans }: Group): boolean {
    const answered = new Set<string>();
    const needAnswers: string[] = [];
    for (const [key, { traceId, parentSpanId, kind, service }] of spans) {
      if (parentSpanId !== undefined && !spans.has(traceId + parentSpanId)) return false;
      if (kind === "logged answer") answered.add(traceId + parentSpanId);
      if (kind === "model call without content" && this.#logging.has(service ?? "")) needAnswers.push(key);
    }
    return needAnswers.every((key) => answered.has(key));
  }

  #groupOf(names: readonly string[], service: string | undefined): Group {
    const found = [...new Set(names.flatMap((name) => this.#byName.get(name) ?? []))];
    const [largest, ...others] = found.sort((a, b) => b.spans.size - a.spans.size);
    const group: Group = largest ?? {
      names: new Set(),
      spans: new Map(),
      aboveCalls: new Set(),
      service,
      bytes: 0,
      lastSpanAt: 0,
    };
    for (const other of others) {
      for (const [key, span] of other.spans) group.spans.set(key, span);
      for (const key of other.aboveCalls) group.aboveCalls.add(key);
      group.bytes += other.bytes;
      this.#countBytes(other, -other.bytes);
      this.#countBytes(group, other.bytes);
      this.#groups.delete(other);
      this.#waiting.delete(other);
    }
    for (const name of [...names, ...others.flatMap((other) => [...other.names])]) {
      group.names.add(name);
      this.#byName.set(name, group);
    }
    return group;
  }

  #countBytes({ service }: Group, change: number): void {
    this.#bytes += change;
    const bytes = (this.#bytesByService.get(service) ?? 0) + change;
    if (bytes > 0) this.#bytesByService.set(service, bytes);
    else this.#bytesByService.delete(service);
  }

  #judge(group: Group): void {
    if (!this.#waiting.delete(group)) return;
    this.#judging.set(group, (this.#judging.get(group) ?? 0) + 1);
    this.#events.judge(group, (outcome) => {
      const others = (this.#judging.get(group) ?? 1) - 1;
      if (others > 0) this.#judging.set(group, others);
      else this.#judging.delete(group);
      if (outcome === "too costly" && this.#groups.has(group)) this.#drop(group, true);
    });
  }

  #drop(group: Group, early: boolean): void {
    this.#judge(group);
    this.#groups.delete(group);
    for (const name of group.names) this.#byName.delete(name);
    this.#countBytes(group, -group.bytes);
    this.#events.drop(group, early);
  }
}
