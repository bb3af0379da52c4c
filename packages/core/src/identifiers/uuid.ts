import { isLetterAt, skipEscape } from "../text/characters.js";

/** Starts at the first hyphen, which ordinary text has few of, and looks back for the first group. */
const TAIL = /-(?<=[\da-f]{8}-)(?:[\da-f]{4}-){3}[\da-f]{12}/gi;

export function findUuids(text: string): string[] {
  const found: string[] = [];
  // `indexOf` passes over text many times faster than a pattern does.
  TAIL.lastIndex = text.indexOf("-");
  if (TAIL.lastIndex < 0) return found;
  for (let tail = TAIL.exec(text); tail; tail = TAIL.exec(text)) {
    const start = tail.index - 8;
    const startsWord = !isLetterAt(text, start - 1) || skipEscape(text, start - 1) === start;
    if (startsWord && !isLetterAt(text, TAIL.lastIndex)) found.push(text.slice(start, TAIL.lastIndex).toLowerCase());
  }
  return found;
}

/** The normalised UUID if the value is one and nothing else. */
export function parseUuid(value: string): string | undefined {
  return value.length === 36 ? findUuids(value)[0] : undefined;
}
