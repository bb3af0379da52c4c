import type { EventLogState } from "../graph/event-log.js";
import type { PrivateRecord } from "../privacy/private-records.js";
import type { Revealed } from "../shell/call-acts.js";
import type { WorkspaceState } from "../shell/workspace.js";

/** What the checker remembers of a call until its result has its place. */
export interface CheckedCall {
  /** The policy's `checksBasis` when it was judged. Under another, the indexes in `fitting` mean nothing. */
  readonly basis: string;
  /** The cases that its arguments fit. Undefined if that can't be told. */
  readonly fitting?: readonly number[] | undefined;
  /** It counts towards `maxCalls`. */
  admitted: boolean;
  readonly reveals?: Revealed;
  /** What its result holds, once that has come. */
  records?: readonly PrivateRecord[] | undefined;
}

/** Snapshots store these keys. */
export interface CheckerState {
  /** Each tool's admitted calls. */
  readonly calls: readonly (readonly [tool: string, count: number])[];
  /** For each tool that gave a result, the `basis.privacy` that it was read under. */
  readonly privacy: readonly (readonly [tool: string, basis: string])[];
  readonly lost: boolean;
  readonly records: readonly PrivateRecord[];
  readonly workspace?: WorkspaceState | undefined;
  readonly open: readonly (readonly [seq: number, CheckedCall])[];
}

interface Stored {
  readonly checks?: CheckerState | undefined;
  readonly transcript: EventLogState;
}

/** A snapshot of the first release has no such state, but its events show which calls ran. */
export function checksIn({ checks, transcript: { events, finished } }: Stored): CheckerState {
  if (checks) return checks;
  const results = [...events.filter((event) => event.kind === "result"), ...finished];
  const stopped = new Set(results.flatMap(({ call, outcome }) => (outcome === "stopped" ? call : [])));
  const ran = events.flatMap((event) => (event.kind === "call" && !stopped.has(event.seq) ? event.tool : []));
  const answered = new Set(results.map(({ call }) => call));
  const waiting = events.flatMap(({ kind, seq }) => (kind === "call" && !answered.has(seq) ? seq : []));
  return {
    calls: summed(ran.map((tool) => [tool, 1])),
    privacy: [...new Set(results.flatMap(({ tool, outcome }) => (outcome === "stopped" ? [] : tool)))].map((tool) => [
      tool,
      "",
    ]),
    lost: events.some((event) => event.kind === "input" && event.role === "lost"),
    records: [],
    // A call that still waits for its answer was counted above, and gives its place back if it is refused.
    open: waiting.map((seq) => [seq, { basis: "", admitted: true }]),
  };
}

/**
 * Adds what an abandoned branch did to the world: its calls, the files that it wrote, and the private records that its
 * tools may have stored. A retry makes the same calls again, so those before the branches parted can't be told apart, and
 * count twice.
 */
export function joinChecks(kept: Stored, abandoned: Stored, madeCalls: boolean): CheckerState {
  const [ours, theirs] = [checksIn(kept), checksIn(abandoned)];
  if (!madeCalls) return ours;
  const files = [...(ours.workspace?.files ?? []), ...(theirs.workspace?.files ?? [])];
  const workspace = ours.workspace ?? theirs.workspace;
  // The other branch numbered its events differently.
  const records = theirs.records.map((record) => ({ ...record, seq: undefined }));
  return {
    ...ours,
    calls: summed([...ours.calls, ...theirs.calls]),
    records: [...ours.records, ...records],
    workspace: workspace && { ...workspace, files },
  };
}

function summed(counts: CheckerState["calls"]): CheckerState["calls"] {
  const sums = new Map<string, number>();
  for (const [tool, count] of counts) sums.set(tool, (sums.get(tool) ?? 0) + count);
  return [...sums];
}
