import { isCjkAt, isLetterAt, isOneOf } from "./characters.js";

/** What binds two runs of letters into one word, as in a date, a path, an address or a name_like_this. */
const JOINERS = "-./:@_\\";
const SLASHES = "/\\";
/** Past this many joiners in a row, a span counts as joined, which bounds the cost of asking. */
const MAX_JOINERS = 128;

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
