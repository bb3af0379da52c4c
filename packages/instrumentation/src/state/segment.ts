import { randomUUID } from "node:crypto";

/** Further back than this, two copies of a conversation are taken to have diverged. */
const MAX_ANCESTORS = 256;

/** One stretch of a conversation in one process. Resuming a snapshot starts a new one. */
export interface Segment {
  readonly id: string;
  /** The segment that it continues, and the `seq` of the first event after that. */
  readonly parent?: { readonly id: string; readonly seq: number };
  /** The segments that it descends from, each with its revision when the snapshot was taken. */
  readonly ancestors: readonly (readonly [id: string, revision: number])[];
  /** Counts the changes to the conversation. */
  revision: number;
}

export function newSegment(from?: { readonly segment: Segment; readonly seq: number }): Segment {
  // The last 16 digits of a UUID, which come from a pool and so cost less than `randomBytes`.
  const uuid = randomUUID();
  const id = uuid.slice(19, 23) + uuid.slice(24);
  if (!from) return { id, ancestors: [], revision: 0 };
  const { segment, seq } = from;
  const ancestors = [...segment.ancestors, [segment.id, segment.revision] as const].slice(-MAX_ANCESTORS);
  return { id, parent: { id: segment.id, seq }, ancestors, revision: segment.revision };
}

/** Whether `later` knows everything that `earlier` does. */
export function includes(later: Segment, earlier: Segment): boolean {
  const known = later.id === earlier.id ? later.revision : later.ancestors.find(([id]) => id === earlier.id)?.[1];
  return known !== undefined && known >= earlier.revision;
}

/** The latest revision that both descend from, if they have one in common. */
export function sharedRevision(one: Segment, other: Segment): number | undefined {
  const revisions = new Map([...other.ancestors, [other.id, other.revision]]);
  const [id = "", revision = 0] =
    [...one.ancestors, [one.id, one.revision] as const].findLast(([each]) => revisions.has(each)) ?? [];
  return revisions.has(id) ? Math.min(revision, revisions.get(id) ?? 0) : undefined;
}
