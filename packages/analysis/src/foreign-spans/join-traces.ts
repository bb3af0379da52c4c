import type { RequestedCall } from "../../../core/src/index.js";
import { append } from "./append.js";
import { messagesOf } from "./histories.js";
import { byTime, descendants, type SpanNode } from "./trace-tree.js";

/** The share of one trace in one conversation. */
export interface Part {
  readonly traceId: string;
  readonly conversationId: string | undefined;
  readonly roots: readonly SpanNode[];
  readonly start: bigint;
  readonly end: bigint;
  /** It is a single span, alone in its trace. */
  readonly lone: boolean;
  readonly orphaned: boolean;
}

/**
 * Groups parts by conversation id, earliest first. A part with no id continues the one that made a call which it opens
 * by repeating or running, as after an approval.
 */
export function joinTraces(parts: readonly Part[]): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  const makers = new Map<string, { group: string; waits: boolean }>();
  for (const part of parts.toSorted((a, b) => byTime(a, b) || (a.traceId < b.traceId ? -1 : 1))) {
    const nodes = descendants(part.roots);
    const keyOf = ({ id, tool }: RequestedCall) => `${nodes[0]?.activity.service} ${id} ${tool}`;
    const makerOf = (call: RequestedCall) => (call.id === undefined ? undefined : makers.get(keyOf(call)));
    const history = messagesOf(nodes.find(({ activity }) => activity.kind === "model")?.activity.history);
    const repeated = history.flatMap((message) => (message.role === "assistant" ? message.calls : [])).map(makerOf);
    const opening = nodes.find(({ activity }) => activity.kind !== "agent")?.activity.call;
    const asker = opening && makerOf(opening);
    const earlier = repeated.findLast(Boolean) ?? (asker?.waits ? asker : undefined);
    const group = part.conversationId ?? earlier?.group ?? part.traceId;
    append(groups, group, part);
    const asked = nodes.flatMap(({ activity }) => activity.calls ?? []);
    // Only the calls that a trace ends on can be waiting to run in another.
    const waiting = nodes.findLast(({ activity }) => activity.kind === "model")?.activity.calls ?? [];
    for (const call of asked) makers.set(keyOf(call), { group, waits: waiting.includes(call) });
  }
  return groups;
}
