import { isCjkAt, isLetterAt, isOneOf } from "./characters.js";

/** What binds two runs of letters into one word, as in a date, a path, an address or a name_like_this. */
const JOINERS = "-./:@_\\";

/** Calls `visit` with the bounds of each word: letters and digits with the joiners between them, or one CJK character. */
export function forEachWord(text: string, visit: (start: number, end: number) => void): void {
  let index = 0;
  while (index < text.length) {
    const start = index++;
    if (isLetterAt(text, start)) {
      let end = index;
      for (; index < text.length; index++) {
        if (isLetterAt(text, index)) end = index + 1;
        else if (!isOneOf(JOINERS, text, index)) break;
      }
      visit(start, end);
    } else if (isCjkAt(text, start)) visit(start, index);
  }
}

export function wordsOf(text: string): string[] {
  const words: string[] = [];
  forEachWord(text, (start, end) => words.push(text.slice(start, end)));
  return words;
}

/** Whether the span neither touches a letter or digit nor is joined to one. */
export function standsWhole(text: string, start: number, end: number): boolean {
  return isBoundary(text, start, -1) && isBoundary(text, end - 1, 1);
}

function isBoundary(text: string, edge: number, step: 1 | -1): boolean {
  let index = edge + step;
  let crossedSlash = isOneOf("/\\", text, edge);
  for (; isOneOf(JOINERS, text, index); index += step) crossedSlash ||= isOneOf("/\\", text, index);
  // In a path, a CJK name is a segment like any other.
  if (crossedSlash) return !isLetterAt(text, index) && !isCjkAt(text, index);
  return isCjkAt(text, edge) || !isLetterAt(text, index);
}

/**
 * Whether folded `text` holds folded `value` whole. Undefined when near misses are so many that finding out would
 * take more than linear time.
 */
export function carries(text: string, value: string): boolean | undefined {
  let attempts = Math.ceil((64 * text.length) / value.length);
  for (let start = text.indexOf(value); start >= 0; start = text.indexOf(value, start + 1)) {
    if (standsWhole(text, start, start + value.length)) return true;
    if (--attempts <= 0) return undefined;
  }
  return false;
}
