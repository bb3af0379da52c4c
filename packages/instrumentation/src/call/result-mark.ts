import type { ResultMark } from "../../../transcript/src/index.js";

// A result's text doesn't show its mark, so adapters keep that in the message's metadata, for a process that rebuilds
// the conversation from its history.

const MARKS: readonly ResultMark[] = ["error", "hearsay", "source", "stored"];

export function marksSource(mark: ResultMark | undefined): boolean {
  return mark === "source" || mark === "stored";
}

/** What to merge into a tool message's metadata. Users store this, so its shape can't change. */
export function metadataOf(mark: ResultMark): { spangate: { result: ResultMark } } {
  return { spangate: { result: mark } };
}

/** A mark only takes trust away, so it needs no signature. One that this release doesn't know counts as the worst. */
export function markIn(metadata: unknown): ResultMark | undefined {
  const mark: unknown = Object(Object(metadata).spangate).result;
  return mark === undefined ? undefined : (MARKS.find((known) => known === mark) ?? "stored");
}
