import { CallFinder } from "./call-finder.js";
import type { Call, Entry, LooseResult, Turn } from "./entries.js";
import type { SpanNode } from "./trace-tree.js";

/** Gives each tool span to the call that a model asked for, and makes a call of each that is left. Places retrievals too. */
export function withToolSpans(entries: readonly Entry[], nodes: readonly SpanNode[]): Entry[] {
  const requested = entries.flatMap((entry) => (entry.kind === "turn" ? entry.calls : []));
  const finder = new CallFinder(requested, nodes);
  const merged: Entry[] = [];
  let next = 0;
  for (const [position, node] of nodes.entries()) {
    for (let entry = entries[next]; entry && entry.position <= position; entry = entries[++next]) merged.push(entry);
    if (node.activity.retrieval) merged.push({ ...node.activity.retrieval, position });
    const seen = node.activity.call;
    if (!seen) continue;
    const known = finder.find(node, seen, position);
    const call = known ?? { request: seen, position, spans: [] };
    finder.attach(node, call);
    if (known) continue;
    const last = merged.at(-1);
    if (last?.kind === "turn" && takes(last, node)) last.calls.push(call);
    else merged.push({ kind: "turn", position, calls: [call] });
  }
  return withResultsPlaced(merged);
}

/** A model span that doesn't show its calls made all that follow it. Otherwise calls share a turn until one ends. */
function takes(turn: Turn, node: SpanNode): boolean {
  if (turn.span && turn.span.traceId === node.traceId && !turn.span.activity.calls?.length) return true;
  const ended = ({ spans }: Call): boolean => spans.some(({ end }) => end <= node.start);
  return turn.calls.some(({ spans }) => spans.length > 0) && !turn.calls.some(ended);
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
