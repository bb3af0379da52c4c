import { isCjkAt, isLetterAt, isOneOf } from "./characters.js";

/** What binds two runs of letters into one word, as in a date, a path, an address or a name_like_this. */
const JOINERS = "-./:@_\\";
const SLASHES = "/\\";
/** Past this many joiners in a row, a span counts as joined, which bounds the cost of asking. */
const MAX_JOINERS = 128;

/**
 * Calls `visit` with the bounds of each word: letters and digits with the joiners between them, or one CJK character.
 */
export function forEachWord(text: string, visit: (start: number, end: number) => void): void {
  for (let start = 0; start < text.length; ) {
    const isLetter = isLetterAt(text, start);
    const end = isLetter ? endOfWord(text, start) : start + 1;
    if (isLetter || isCjkAt(text, start)) visit(start, end);
    start = end;
  }
}

/** Calls `visit` with each start of this word that `forEachWord` would give, until it returns false. */
export function forEachPlaceOf(word: string, text: string, visit: (start: number) => boolean): void {
  for (let start = text.indexOf(word); start >= 0; ) {
    const isLetter = isLetterAt(text, start);
    const end = isLetter ? endOfWord(text, start) : start + 1;
    const startsWord = isLetter ? !followsLetter(text, start) : isCjkAt(text, start);
    if (startsWord && end - start === word.length && !visit(start)) return;
    start = text.indexOf(word, end);
  }
}

function endOfWord(text: string, start: number): number {
  let end = start + 1;
  for (let index = end; index < text.length; index++) {
    if (isLetterAt(text, index)) end = index + 1;
    else if (!isOneOf(JOINERS, text, index)) break;
  }
  return end;
}

function followsLetter(text: string, start: number): boolean {
  let index = start - 1;
  while (isOneOf(JOINERS, text, index)) index--;
  return isLetterAt(text, index);
}

/** Whether the span neither touches a letter or digit nor is joined to one, and is no part of a longer path. */
export function standsWhole(text: string, start: number, end: number): boolean {
  return isBoundary(text, start, -1) && isBoundary(text, end - 1, 1) && !continuesPath(text, start);
}

function isBoundary(text: string, edge: number, step: 1 | -1): boolean {
  let index = edge + step;
  let crossedSlash = isOneOf(SLASHES, text, edge);
  for (; isOneOf(JOINERS, text, index); index += step) {
    if (Math.abs(index - edge) > MAX_JOINERS) return false;
    crossedSlash ||= isOneOf(SLASHES, text, index);
  }
  if (!crossedSlash) return isCjkAt(text, edge) || !isLetterAt(text, index);
  // In a path, a CJK name, a wildcard or a placeholder is a segment like any other.
  return !isLetterAt(text, index) && !isCjkAt(text, index) && !isOneOf(step > 0 ? "*{[<$%" : "~}%)", text, index);
}

/** `/data`, `../data` and `.data` are other files than `data`, and `./data` is another than `/data`. */
function continuesPath(text: string, start: number): boolean {
  if (text[start - 1] === ".")
    return isOneOf("./\\", text, start) || (text[start - 2] !== "." && !isCjkAt(text, start));
  return isOneOf(SLASHES, text, start - 1) && (text[start - 2] !== "." || isOneOf("./\\", text, start - 3));
}
