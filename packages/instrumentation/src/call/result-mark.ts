const MARKS = ["error", "hearsay", "source", "stored"] as const;

/**
 * Why a result deserves less trust than the policy gives its tool: it was an error, a model wrote it (`hearsay`), or a
 * sub-agent read untrusted content for it (`source`), or also wrote to a state key once exposed (`stored`). A result's
 * text doesn't show this, so adapters keep it in the message's metadata, for the process that rebuilds the conversation
 * from its history.
 */
export type ResultMark = (typeof MARKS)[number];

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
