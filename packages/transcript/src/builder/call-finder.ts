import { append, countLeading, LIMITS } from "../../../core/src/index.js";
import { CallIndex, type Indexed } from "../matching/call-index.js";
import { ListSearch } from "../matching/list-search.js";
import { argumentsAgree, mayBeSameCall, mergeToolSpans } from "../matching/same-call.js";
import { sameJson } from "../matching/same-json.js";
import { byTime, type SpanNode } from "../span-tree/trace-tree.js";
import type { ToolObservation } from "../spans/observation.js";
import type { Call } from "./entries.js";

/** Finds the call that a tool span records, without comparing it with every call before it. */
export class CallFinder {
  /** The calls that a model asked for. */
  readonly #requested = new CallIndex<Call>();
  readonly #firstUnrun = new ListSearch(hasSpan);
  readonly #lastUnrun = new ListSearch(hasSpan, "backwards");
  readonly #order = new Map<Call, number>();
  readonly #callOf = new Map<SpanNode, Call>();
  readonly #spansById = new Map<string | undefined, SpanNode[]>();
  #alongside: ReadonlyMap<SpanNode, readonly SpanNode[]> = new Map();
  #latest: readonly SpanNode[] = [];
  /** A span that is read again can add a call to an earlier turn. Past this `reach`, calls are in the order of their turns. */
  #reachOfLateCalls = 0;

  /** Call it before `find`, with the calls that models newly asked for and the spans that are about to be looked up. */
  expect(requested: readonly Call[], nodes: readonly SpanNode[]): void {
    for (const call of requested) {
      const { reach } = this.#requested.add(call.request, call, call.position);
      if (call.position < reach) this.#reachOfLateCalls = reach;
      this.#order.set(call, this.#order.size);
    }
    const tools = nodes.filter(({ activity }) => activity.call).sort(byTime);
    const [first] = tools;
    if (!first) return;
    const near = [...this.#latest.filter(({ end }) => first.start <= end), ...tools];
    const isOneRecorder = near.every(({ activity }) => activity.recorder === first.activity.recorder);
    this.#alongside = isOneRecorder ? new Map() : recordedAlongside(near);
    this.#latest = [...this.#latest, ...tools].slice(-LIMITS.callsCompared);
  }

  find(node: SpanNode, seen: ToolObservation, position: number): Call | undefined {
    // Two instrumentations, or a client and a server, recorded the same moment.
    const twins = this.#alongside.get(node)?.filter(({ activity: { call } }) => call && argumentsAgree(call, seen));
    // Some models give every call the same id.
    const withSameId = seen.id === undefined ? undefined : this.#spansById.get(seen.id)?.slice(-LIMITS.callsCompared);
    return (
      this.#closest(seen, twins)[0] ??
      this.#nearestUnrun(seen, position) ??
      this.#closest(
        seen,
        withSameId?.filter((span) => isResumed(span, seen)),
      ).at(-1)
    );
  }

  attach(node: SpanNode, call: Call): void {
    const { spans, call: seen } = node.activity;
    // A span that was read while it ran comes again, and replaces its earlier self.
    const at = call.nodes.findIndex(({ activity }) => activity.running && activity.spans[0].spanId === spans[0].spanId);
    const earlier = call.nodes[at]?.activity.call;
    if (seen && earlier)
      call.nodes[at] = { ...node, activity: { ...node.activity, call: mergeToolSpans(seen, earlier) } };
    else call.nodes.push(node);
    if (!this.#order.has(call)) this.#order.set(call, this.#order.size);
    this.#callOf.set(node, call);
    append(this.#spansById, node.activity.call?.id, node);
  }

  /** The first such call in the latest turn before the span. With a skewed clock there may be no such turn. */
  #nearestUnrun(seen: ToolObservation, position: number): Call | undefined {
    for (const list of this.#requested.candidates(seen)) {
      const isEarlier = ({ call, item }: Indexed<Call>): boolean =>
        item.position <= position && mayBeSameCall(call, seen);
      const end = countLeading(list, ({ reach }) => reach <= Math.max(position, this.#reachOfLateCalls));
      const latest = this.#lastUnrun.find(list, end - 1, isEarlier)?.item;
      const isInTurn = ({ call, item }: Indexed<Call>): boolean =>
        (!latest || item.position === latest.position) && mayBeSameCall(call, seen);
      const start = latest ? countLeading(list, ({ reach }) => reach < latest.position) : 0;
      const first = this.#firstUnrun.find(list, start, isInTurn);
      if (first) return first.item;
    }
    return undefined;
  }

  #closest(seen: ToolObservation, spans: readonly SpanNode[] = []): Call[] {
    if (spans.length === 0) return [];
    const calls = [...new Set(spans.map((span) => this.#callOf.get(span)))].filter(
      (call): call is Call => call !== undefined && mayBeSameCall(call.request, seen),
    );
    calls.sort((a, b) => (this.#order.get(a) ?? 0) - (this.#order.get(b) ?? 0));
    const index = new CallIndex<Call>();
    for (const call of calls) index.add(call.request, call);
    return index.all(seen);
  }
}

function hasSpan({ item }: Indexed<Call>): boolean {
  return item.nodes.length > 0;
}

/** For each span, those of other recorders that overlap it in time. */
function recordedAlongside(spans: readonly SpanNode[]): Map<SpanNode, SpanNode[]> {
  const alongside = new Map<SpanNode, SpanNode[]>();
  let running: SpanNode[] = [];
  for (const span of spans.toSorted(byTime)) {
    running = running.filter(({ end }) => span.start <= end).slice(-LIMITS.callsCompared);
    for (const other of running) {
      if (other.activity.recorder === span.activity.recorder || span.end < other.start) continue;
      append(alongside, span, other);
      append(alongside, other, span);
    }
    running.push(span);
  }
  return alongside;
}

/** A call that waited for approval has a span for each attempt, all under its id. */
function isResumed({ activity: { call } }: SpanNode, later: ToolObservation): boolean {
  if (!call || !argumentsAgree(call, later)) return false;
  const { outcome, result } = call;
  return outcome === "stopped" || result === undefined || later.result === undefined || sameJson(result, later.result);
}
