import type { ToolObservation } from "../../../core/src/index.js";
import type { Call, Entry, LooseResult, Turn } from "./entries.js";
import { argumentsAgree, CallIndex } from "./same-call.js";
import { sameJson } from "./same-json.js";
import { overlap, type SpanNode } from "./trace-tree.js";

/** Gives each tool span to the call that a model asked for, and makes a call of each that is left. Places retrievals too. */
export function withToolSpans(entries: readonly Entry[], nodes: readonly SpanNode[]): Entry[] {
  const index = new CallIndex<Call>();
  for (const call of callsIn(entries)) index.add(call.request, call);
  const merged: Entry[] = [];
  let next = 0;
  for (const [position, node] of nodes.entries()) {
    for (let entry = entries[next]; entry && entry.position <= position; entry = entries[++next]) merged.push(entry);
    if (node.activity.retrieval) merged.push({ ...node.activity.retrieval, position });
    const seen = node.activity.call;
    if (!seen) continue;
    const [twin] = index.find(seen, ({ spans }) => spans.some((span) => isTwin(span, node)));
    const free = twin ? [] : index.find(seen, ({ spans }) => spans.length === 0);
    const known =
      twin ??
      nearest(free, position) ??
      index.find(seen, ({ spans }) => spans.some((span) => isResumed(span, seen))).at(-1);
    if (known) {
      known.spans.push(node);
      continue;
    }
    const call = { request: seen, position, spans: [node] };
    index.add(seen, call);
    const last = merged.at(-1);
    if (last?.kind === "turn" && takes(last, node)) last.calls.push(call);
    else merged.push({ kind: "turn", position, calls: [call] });
  }
  return withResultsPlaced(merged);
}

function callsIn(entries: readonly Entry[]): Call[] {
  return entries.flatMap((entry) => (entry.kind === "turn" ? entry.calls : []));
}

/** The first of the latest turn before the span. With a skewed clock there may be none before it. */
function nearest(calls: readonly Call[], position: number): Call | undefined {
  const latest = calls.findLast((call) => call.position <= position);
  return calls.find((call) => call.position === latest?.position) ?? calls[0];
}

/** Two instrumentations, or a client and a server, recorded the same moment. */
function isTwin(a: SpanNode, b: SpanNode): boolean {
  const [mine, theirs] = [a.activity.call, b.activity.call];
  if (!mine || !theirs || a.activity.recorder === b.activity.recorder || !argumentsAgree(mine, theirs)) return false;
  return overlap(a, b);
}

/** A call that waited for approval has a span for each attempt. */
function isResumed({ activity: { call } }: SpanNode, later: ToolObservation): boolean {
  if (!call || !argumentsAgree(call, later)) return false;
  return (
    call.id !== undefined &&
    call.id === later.id &&
    (call.outcome === "stopped" ||
      call.result === undefined ||
      later.result === undefined ||
      sameJson(call.result, later.result))
  );
}

/** A model span that doesn't show its calls made all that follow it. Otherwise calls share a turn until one ends. */
function takes(turn: Turn, node: SpanNode): boolean {
  if (turn.span && turn.span.traceId === node.traceId && !turn.span.activity.calls?.length) return true;
  const spans = turn.calls.flatMap((call) => call.spans);
  return spans.length > 0 && spans.every(({ end }) => node.start < end);
}

/** Hands each loose result to its call. One that has no call stays, as content from outside. */
function withResultsPlaced(entries: readonly Entry[]): Entry[] {
  const kept: Entry[] = [];
  const byId = new Map<string | undefined, Call>();
  for (const [index, entry] of entries.entries()) {
    const last = kept.findLast(({ kind }) => kind !== "retrieval");
    if (entry.kind === "turn") for (const call of entry.calls) byId.set(call.request.id, call);
    const named = entry.kind === "result" && entry.id !== undefined ? byId.get(entry.id) : undefined;
    const calls = named ? [named] : last?.kind === "turn" ? last.calls : [];
    if (entry.kind !== "result" || !answer(calls, entry, entries[index + 1]?.kind !== "result")) kept.push(entry);
  }
  return kept;
}

function answer(calls: readonly Call[], result: LooseResult, isLast: boolean): boolean {
  const waiting = calls.filter((call) => call.answer?.content === undefined);
  // One message may hold the results of several calls.
  const answered = isLast ? waiting : waiting.slice(0, 1);
  for (const call of answered) call.answer = { ...result, shared: answered.length > 1 };
  return answered.length > 0 || (result.id !== undefined && calls.some(({ request }) => request.id === result.id));
}
