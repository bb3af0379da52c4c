import { chainTo } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { OwnRecord } from "./own-record.js";
import { toSteps } from "./own-steps.js";

/** The part of a conversation that one process recorded, from its start or from a snapshot. */
export interface StoredSegment {
  readonly id: string;
  readonly parentId: string | undefined;
  /** The `seq` of its first event. */
  readonly start: number;
  readonly records: Map<number, OwnRecord>;
  readonly labels: Record<string, string>;
  readonly problems: Set<string>;
  time: bigint;
  file: string;
  eventCount?: number;
}

interface Branch {
  readonly chain: readonly StoredSegment[];
  readonly records: readonly OwnRecord[];
}

/**
 * Joins a conversation's segments, given in time order. If one snapshot was resumed twice, the conversation forked, and
 * each fork is yielded with the segments that led to it. A segment that was rebuilt from a message history repeats the
 * earlier ones, so those are left out.
 */
export function* branchesOf(id: string, segments: readonly StoredSegment[]): Iterable<StoredConversation> {
  const branches = endsOf(segments);
  const reported = new Set<OwnRecord | string | undefined>();
  for (const [index, { chain, records }] of branches.entries()) {
    const [root] = chain;
    if (!root || branches.some((later, at) => at > index && later.chain[0] !== root && repeats(later, records)))
      continue;
    const { steps, incomplete } = toSteps(records, chain.at(-1)?.eventCount);
    const calls = records.filter(isCall);
    const sharedCalls = calls.filter(
      (call) => reported.has(call) || (call.rebuilt && reported.has(call.callId)),
    ).length;
    for (const call of calls) reported.add(call).add(call.callId);
    const startedOver = root !== segments[0] && root.start === 0 && !records.some(({ rebuilt }) => rebuilt);
    yield {
      id,
      file: root.file,
      labels: Object.assign({}, ...chain.map(({ labels }) => labels)),
      steps,
      incomplete: [
        ...new Set([...incomplete, ...chain.flatMap(({ problems }) => [...problems])]),
        ...(startedOver ? ["it started over with no snapshot, so its earlier turns are counted apart"] : []),
      ],
      ...(sharedCalls > 0 && { sharedCalls }),
    };
  }
}

/** One branch for each segment that no other continues, or that went on after its snapshot was taken. */
function endsOf(segments: readonly StoredSegment[]): Branch[] {
  const byId = new Map<string | undefined, StoredSegment>(segments.map((segment) => [segment.id, segment]));
  const continuedFrom = new Map<string | undefined, number>();
  for (const { parentId, start } of segments)
    continuedFrom.set(parentId, Math.max(start, continuedFrom.get(parentId) ?? 0));
  return segments
    .filter(({ id, records }) => {
      const continued = continuedFrom.get(id);
      return continued === undefined || [...records.keys()].some((seq) => seq >= continued);
    })
    .map((end) => chainTo(end, ({ parentId }) => byId.get(parentId)))
    .map((chain) => ({ chain, records: recordsAlong(chain) }));
}

/** Whether a later branch was rebuilt from a history that holds every call among these records. */
function repeats(later: Branch, records: readonly OwnRecord[]): boolean {
  if (!later.records.some(({ rebuilt }) => rebuilt)) return false;
  const ids = new Set(later.records.map(({ callId }) => callId));
  return records.filter(isCall).every(({ callId }) => callId !== undefined && ids.has(callId));
}

function isCall({ step }: OwnRecord): boolean {
  return step.kind === "call";
}

function recordsAlong(chain: readonly StoredSegment[]): OwnRecord[] {
  const bySeq = new Map<number, OwnRecord>();
  for (const [index, segment] of chain.entries()) {
    const until = chain[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    for (const [seq, record] of segment.records) {
      // A result that arrived after the snapshot was taken is no part of the branch that resumed it.
      if (seq < until) bySeq.set(seq, (record.result?.after ?? 0) > until ? { ...record, result: undefined } : record);
    }
  }
  return [...bySeq.values()].sort((a, b) => a.seq - b.seq);
}
