import { LIMITS } from "../../../core/src/index.js";
import { LongText } from "../spill/long-text.js";

const QUOTE = 0x22;
const BACKSLASH = 0x5c;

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

  constructor(line: number) {
    this.line = line;
  }

  /** Whether JSON allows a nested value next. */
  get expectsValue(): boolean {
    return ":,[".includes(String.fromCharCode(this.#last));
  }

  /** Undefined when it is past the limit. */
  get text(): string | undefined {
    return this.#length > LIMITS.recordSize ? undefined : this.#text.read();
  }

  /** Takes the piece from `start` to the object's end or its own, and returns where it stopped. */
  take(piece: string, start: number): number {
    let at = start;
    while (at < piece.length && !this.closed) {
      const code = piece.charCodeAt(at++);
      if (this.#escaped) this.#escaped = false;
      else if (code === QUOTE) {
        this.inString = !this.inString;
        this.#last = code;
      } else if (this.inString) this.#escaped = code === BACKSLASH;
      else if (code > 0x20) {
        this.#last = code;
        if (code === 0x7b) this.#depth++;
        else if (code === 0x7d) this.closed = --this.#depth === 0;
      }
    }
    this.#length += at - start;
    if (this.#length > LIMITS.recordSize) this.#text.clear();
    else this.#text.add(piece.slice(start, at));
    return at;
  }
}
