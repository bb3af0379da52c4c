import { type Json, LIMITS } from "../../../core/src/index.js";
import { LongText } from "../spill/long-text.js";
import { SPILL_BYTES } from "../spill/spill.js";
import { parseLargeJson, type StringBounds } from "./large-json.js";
import { parsePythonJson } from "./python-json.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;
const LONG_STRING_CHARACTERS = 2_000;

/** The text of a JSON object that has begun, gathered piece by piece until its braces balance. */
export class OpenObject {
  readonly line: number;
  inString = false;
  closed = false;
  readonly #text = new LongText();
  #length = 0;
  #depth = 0;
  #escaped = false;
  /** The last character outside a string that isn't white space. */
  #last = 0;
  #stringStart = 0;
  readonly #longStrings: StringBounds[] = [];

  constructor(line: number) {
    this.line = line;
  }

  /** Whether JSON allows a nested value next. */
  get expectsValue(): boolean {
    return ":,[".includes(String.fromCharCode(this.#last));
  }

  get isPastLimit(): boolean {
    return this.#length > LIMITS.recordSize;
  }

  /** Empty when it is past the limit. */
  get text(): string {
    return this.#text.read();
  }

  /** Its value, or for a large export several that read as that would. @throws SyntaxError */
  parse(): { readonly value: Json } | { readonly values: Iterable<Json> } {
    const isLarge = this.#length > SPILL_BYTES && this.#longStrings.length > 0;
    const values = isLarge ? parseLargeJson(this.#text.pieces(), this.#longStrings) : undefined;
    if (!values) return { value: parsePythonJson(this.text) };
    this.#text.clear();
    return { values };
  }

  /** Takes the piece from `start` to the object's end or its own, and returns where it stopped. */
  take(piece: string, start: number): number {
    const offset = this.#length - start;
    let at = start;
    while (at < piece.length && !this.closed) {
      if (this.inString) {
        at = this.#passString(piece, at);
        if (!this.inString && !this.isPastLimit && offset + at - this.#stringStart > LONG_STRING_CHARACTERS)
          this.#longStrings.push([this.#stringStart, offset + at]);
        continue;
      }
      const code = piece.charCodeAt(at++);
      if (code > 0x20) this.#last = code;
      if (code === QUOTE) {
        this.inString = true;
        this.#stringStart = offset + at - 1;
      } else if (code === 0x7b) this.#depth++;
      else if (code === 0x7d) this.closed = --this.#depth === 0;
    }
    this.#length += at - start;
    if (this.isPastLimit) this.#text.clear();
    else this.#text.add(piece.slice(start, at));
    return at;
  }

  /** Returns the place after the open string's closing quote, or the piece's length if it goes on. */
  #passString(piece: string, start: number): number {
    let from = this.#escaped ? start + 1 : start;
    for (;;) {
      const quote = piece.indexOf('"', from);
      const end = quote < 0 ? piece.length : quote;
      let backslashes = 0;
      while (end - backslashes > from && piece.charCodeAt(end - backslashes - 1) === BACKSLASH) backslashes++;
      this.#escaped = backslashes % 2 === 1;
      if (quote < 0) return end;
      from = quote + 1;
      if (this.#escaped) continue;
      this.inString = false;
      return from;
    }
  }
}
