import { isLetterAt, skipEscape } from "../text/characters.js";
import type { Found } from "./found.js";

const LENGTH = 36;
/** Starts at the first hyphen, which ordinary text has few of, and looks back for the first group. */
const TAIL = /-(?<=[\da-f]{8}-)(?:[\da-f]{4}-){3}[\da-f]{12}/gi;

export function scanUuids(text: string, found: Found): void {
  // `indexOf` passes over text many times faster than a pattern does.
  TAIL.lastIndex = text.indexOf("-");
  if (TAIL.lastIndex < 0) return;
  while (!found.isFull && TAIL.test(text)) {
    const start = TAIL.lastIndex - LENGTH;
    if (standsAlone(text, start)) found.add(text.slice(start, TAIL.lastIndex).toLowerCase());
  }
}

/** The normalised UUID if the value is one and nothing else. */
export function parseUuid(value: string): string | undefined {
  TAIL.lastIndex = 0;
  return value.length === LENGTH && TAIL.test(value) ? value.toLowerCase() : undefined;
}

function standsAlone(text: string, start: number): boolean {
  const startsWord = !isLetterAt(text, start - 1) || skipEscape(text, start - 1) === start;
  return startsWord && !isLetterAt(text, start + LENGTH);
}
