import type { RequestedCall } from "../../../core/src/index.js";
import { append } from "./append.js";
import type { Activity } from "./foreign-record.js";
import { messagesOf } from "./histories.js";
import { signatureOf } from "./same-call.js";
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
 * by repeating or running, as after an approval. A part that starts afresh and makes an earlier part's first call again,
 * call id and all, is another recording under the same id.
 */
export function joinTraces(parts: readonly Part[], onRepeat: () => void): Map<string, Part[]> {
  const groups = new Map<string, Part[]>();
  const makers = new Map<string, { group: string; waits: boolean }>();
  const openings = new Set<string>();
  const repeats = new Map<string, number>();
  for (const part of parts.toSorted((a, b) => byTime(a, b) || (a.traceId < b.traceId ? -1 : 1))) {
    const nodes = descendants(part.roots);
    const keyOf = ({ id, tool }: RequestedCall) => `${nodes[0]?.activity.service} ${id} ${tool}`;
    const makerOf = (call: RequestedCall) => (call.id === undefined ? undefined : makers.get(keyOf(call)));
    const firstTurn = nodes.find(({ activity }) => activity.kind === "model")?.activity;
    const history = messagesOf(firstTurn?.history);
    const { conversationId } = part;
    const opened = freshOpening(firstTurn, nodes);
    if (conversationId !== undefined && opened !== undefined) {
      const key = `${opened} ${conversationId}`;
      if (openings.has(key)) {
        repeats.set(conversationId, (repeats.get(conversationId) ?? 1) + 1);
        onRepeat();
      }
      openings.add(key);
    }
    const repeat = conversationId === undefined ? undefined : repeats.get(conversationId);
    const named = repeat === undefined ? conversationId : `${conversationId} (${repeat})`;
    const repeated = history.flatMap((message) => (message.role === "assistant" ? message.calls : [])).map(makerOf);
    const opening = nodes.find(({ activity }) => activity.kind !== "agent" && activity.kind !== "retrieval")?.activity
      .call;
    const asker = opening && makerOf(opening);
    const earlier = repeated.findLast(Boolean) ?? (asker?.waits ? asker : undefined);
    const group = named ?? earlier?.group ?? part.traceId;
    append(groups, group, part);
    const asked = nodes.flatMap(({ activity }) => activity.calls ?? []);
    // Only the calls that a trace ends on can be waiting to run in another.
    const waiting = nodes.findLast(({ activity }) => activity.kind === "model")?.activity.calls ?? [];
    for (const call of asked) makers.set(keyOf(call), { group, waits: waiting.includes(call) });
  }
  return groups;
}

/** The id and signature of the first call, if the model was sent no earlier turn. */
function freshOpening(turn: Activity | undefined, nodes: readonly SpanNode[]): string | undefined {
  const history = messagesOf(turn?.history);
  const afresh = history.length > 0 && history.every(({ role }) => role === "system" || role === "user");
  const call = afresh && !turn?.historyCut ? turn?.calls?.[0] : undefined;
  // Some instrumentation has the call id only on the tool's span.
  const id = call?.id ?? nodes.find(({ activity }) => activity.call)?.activity.call?.id;
  return call && id !== undefined ? `${id} ${signatureOf(call)}` : undefined;
}
