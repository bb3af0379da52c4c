import { append, chainTo, countLeading } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { OwnAnswer, OwnRecord } from "./own-record.js";
import { toSteps } from "./own-steps.js";

/** The part of a conversation that one process recorded, from its start or from a snapshot. */
export interface StoredSegment {
  readonly id: string;
  readonly parentId: string | undefined;
  /** The `seq` of its first event. */
  readonly start: number;
  readonly records: Map<number, OwnRecord>;
  /** By their spans' ids. */
  readonly answers: Map<string, OwnAnswer>;
  readonly labels: Record<string, string>;
  readonly problems: Set<string>;
  time: bigint;
  file: string;
  eventCount?: number;
}

interface Branch {
  /** Its place among the conversation's branches. */
  readonly index: number;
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
  const taken = new Set<OwnAnswer>();
  // A rebuilt history repeats calls, but its answers aren't checked again. So it takes over those that were.
  const handedOn = new Map<Branch, OwnAnswer[]>();
  const rebuilt = new RebuiltBranches(branches);
  for (const branch of branches) {
    const { chain, records } = branch;
    const [root] = chain;
    const answers = [...(handedOn.get(branch) ?? []), ...answersAlong(chain).filter((each) => !taken.has(each))];
    for (const answer of answers) taken.add(answer);
    const repeat = rebuilt.repeating(branch);
    if (repeat) for (const answer of answers) append(handedOn, repeat, withoutSources(answer));
    if (!root || repeat) continue;
    const { steps, incomplete } = toSteps(records, chain.at(-1)?.eventCount, answers);
    const calls = records.filter(isCall);
    const sharedCalls = calls.filter(
      (call) => reported.has(call) || (call.rebuilt && reported.has(call.callId)),
    ).length;
    for (const call of calls) reported.add(call).add(call.callId);
    const startedOver = root !== segments[0] && root.start === 0 && !wasRebuilt(branch);
    yield {
      id,
      file: root.file,
      labels: Object.fromEntries(chain.flatMap(({ labels }) => Object.entries(labels))),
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
    .map((chain, index) => ({ index, chain, records: recordsAlong(chain) }));
}

/** The branches that were rebuilt from a message history, by the ids of their calls. */
class RebuiltBranches {
  readonly #all: readonly Branch[];
  readonly #callIds = new Map<Branch, ReadonlySet<string | undefined>>();
  readonly #byCallId = new Map<string | undefined, Branch[]>();

  constructor(branches: readonly Branch[]) {
    this.#all = branches.filter(wasRebuilt);
    for (const branch of this.#all) {
      const ids = new Set(branch.records.flatMap(({ callId }) => callId ?? []));
      this.#callIds.set(branch, ids);
      for (const id of ids) append(this.#byCallId, id, branch);
    }
  }

  /** The first later one, from another start, whose history holds every call of this branch. */
  repeating({ index, chain: [root], records }: Branch): Branch | undefined {
    const ids = records.filter(isCall).map(({ callId }) => callId);
    const candidates = ids.length === 0 ? this.#all : (this.#byCallId.get(ids.at(-1)) ?? []);
    for (let at = countLeading(candidates, (each) => each.index <= index); at < candidates.length; at++) {
      const later = candidates[at];
      const held = later && this.#callIds.get(later);
      if (held && later.chain[0] !== root && ids.every((id) => held.has(id))) return later;
    }
    return undefined;
  }
}

function wasRebuilt({ records }: Branch): boolean {
  return records.some(({ rebuilt }) => rebuilt);
}

function isCall({ step }: OwnRecord): boolean {
  return step.kind === "call";
}

/** Leaves out an answer that followed events which its segment recorded after the snapshot was taken. */
function answersAlong(chain: readonly StoredSegment[]): OwnAnswer[] {
  return chain.flatMap(({ answers, records }, index) => {
    const until = chain[index + 1]?.start ?? Number.POSITIVE_INFINITY;
    return [...answers.values()].filter(({ after }) => after <= until || !hasRecordBetween(records, until, after));
  });
}

function hasRecordBetween(records: StoredSegment["records"], from: number, to: number): boolean {
  for (const seq of records.keys()) if (seq >= from && seq < to) return true;
  return false;
}

/** A rebuilt history may number its events differently. */
function withoutSources({ after, step }: OwnAnswer): OwnAnswer {
  if (!step.recorded) return { after, step };
  const findings = step.recorded.findings.map((finding) => ({
    ...finding,
    values: finding.values.map((value) => ({ ...value, source: undefined })),
  }));
  return { after, step: { ...step, recorded: { ...step.recorded, findings } } };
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
