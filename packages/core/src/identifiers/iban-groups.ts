import { isLetterAt } from "../text/characters.js";

const MODULUS = 97;
/** The length of the longest IBAN. A longer run can't be part of one, so the rest of it isn't read. */
export const MAX_LENGTH = 34;
const OTHER_SEPARATOR = /-|\r?\n {0,16}/y;

/**
 * A run of ASCII letters and digits that may be a part of an account number. In text such as a hex dump, each group
 * may belong to eight overlapping candidates. So its characters are read once, and the candidates add up the groups.
 */
export class Group {
  readonly start: number;
  readonly end: number;
  readonly length: number;
  readonly digits: number;
  /** Only digits and `a` to `f`. */
  readonly isHex: boolean;
  /** Spelled as `word` or `Word`. */
  readonly isWord: boolean;
  /** No other letter follows it directly. */
  readonly isWhole: boolean;
  /** What stands before it is one space, and no hyphen or line end. */
  readonly followsSpace: boolean;
  /** Its value in the checksum, where a digit is itself and a letter of either case counts from 10. */
  readonly remainder: number;
  /** Ten to the power of that value's length. */
  readonly #shift: number;
  readonly #text: string;
  /** Null if none follows, and undefined until that is known. */
  #next: Group | null | undefined;

  constructor(text: string, start: number, followsSpace = false) {
    let end = start;
    let digits = 0;
    let lowerCase = 0;
    let isHex = true;
    let remainder = 0;
    let shift = 1;
    for (; end < text.length && end - start < MAX_LENGTH; end++) {
      const code = text.charCodeAt(end);
      const isDigit = code >= 48 && code <= 57;
      const value = isDigit ? code - 48 : (code | 32) - 87;
      if (isDigit) digits++;
      else if (value < 10 || value > 35) break;
      else if (code >= 97) lowerCase++;
      isHex &&= isDigit || (code >= 97 && value < 16);
      remainder = (remainder * (isDigit ? 10 : 100) + value) % MODULUS;
      shift = (shift * (isDigit ? 10 : 100)) % MODULUS;
    }
    this.start = start;
    this.end = end;
    this.length = end - start;
    this.digits = digits;
    this.isHex = isHex;
    this.isWord = digits === 0 && lowerCase > 0 && lowerCase + Number(text.charCodeAt(start) < 97) === end - start;
    this.isWhole = !isLetterAt(text, end);
    this.followsSpace = followsSpace;
    this.remainder = remainder;
    this.#shift = shift;
    this.#text = text;
  }

  /** The whole group that follows it, after one separator. */
  get next(): Group | undefined {
    if (this.#next === undefined) this.#next = this.#readNext();
    return this.#next ?? undefined;
  }

  /** The group that starts there, if it has been read as a follower of this one. */
  laterAt(start: number): Group | undefined {
    let group = this.#next;
    while (group && group.start < start) group = group.#next;
    return group?.start === start ? group : undefined;
  }

  /** The checksum's remainder once this group is written after what had that remainder. */
  appendedTo(remainder: number): number {
    return (remainder * this.#shift + this.remainder) % MODULUS;
  }

  #readNext(): Group | null {
    const code = this.#text.charCodeAt(this.end);
    const isSpace = code === 0x20 || code === 0xa0 || code === 0x202f;
    OTHER_SEPARATOR.lastIndex = this.end;
    if (!isSpace && !OTHER_SEPARATOR.test(this.#text)) return null;
    const group = new Group(this.#text, isSpace ? this.end + 1 : OTHER_SEPARATOR.lastIndex, isSpace);
    return group.length > 0 && group.isWhole ? group : null;
  }
}
