import { isAsciiLetter } from "../text/characters.js";

/** Every URL has one of these. Each matches one character. */
const ANCHOR = new RegExp(
  [
    // A dot inside its host. That of a decimal number is none.
    String.raw`\.(?=[\p{L}\p{N}\p{Cf}])(?!\d+[\0-,:-?])`,
    "/(?=/)",
    // A browser's lenient spellings of `//`.
    String.raw`[/\\](?=[/\\])(?<=(?:\]\(|=["']).)`,
    String.raw`:(?<=https?:)(?=[/\\]{0,8}[^\s/\\])`,
    String.raw`:(?<=localhost:)(?=\d)`,
  ].join("|"),
  "giu",
);

/** Finds the places in a text where a URL may be. */
export class Anchors {
  readonly #text: string;
  /** The next place of each character that can be an anchor. `indexOf` passes over prose far faster than a pattern. */
  #dot = -1;
  #slash = -1;
  #backslash = -1;
  #colon = -1;

  constructor(text: string) {
    this.#text = text;
  }

  /** The first anchor at `from` or later, or -1. `from` must not go back. */
  next(from: number): number {
    const text = this.#text;
    if (this.#dot < from) this.#dot = this.#nextInWord(".", from);
    if (this.#slash < from) this.#slash = this.#nextInWord("/", from);
    if (this.#backslash < from) this.#backslash = this.#nextInWord("\\", from);
    if (this.#colon < from) this.#colon = this.#nextInWord(":", from);
    const first = Math.min(this.#dot, this.#slash, this.#backslash, this.#colon);
    if (first === text.length) return -1;
    if (first === this.#dot && isAsciiLetter(text.charCodeAt(first + 1))) return first;
    ANCHOR.lastIndex = first;
    return ANCHOR.test(text) ? ANCHOR.lastIndex - 1 : -1;
  }

  /** The next such mark with no blank after it, or else the text's end. */
  #nextInWord(mark: string, from: number): number {
    const text = this.#text;
    let at = text.indexOf(mark, from);
    while (at >= 0 && (text[at + 1] === " " || text[at + 1] === "\n")) at = text.indexOf(mark, at + 2);
    return at < 0 ? text.length : at;
  }
}
