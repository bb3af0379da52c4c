import { append } from "../collections.js";
import { LIMITS } from "../limits.js";
import { fold } from "../text/characters.js";
import { WEIGHTS } from "../weights.js";
import { undisguised } from "./disguises.js";
import { RunIndex } from "./run-index.js";

/** The least length of a long token, and of the start by which one is looked up. */
const TOKEN_LENGTH = 12;
/** With no digit or `@`, a token this long is no longer taken for a word or a name. */
const LETTERS_ONLY_LENGTH = 20;
const IN_TOKEN = /[^\s\0"'`=,;:&?()<>[\]{}|\\]/.source;
/** The look-behind saves trying again at each letter of a short word. */
const TOKEN = new RegExp(`(?<!${IN_TOKEN})${IN_TOKEN}{${TOKEN_LENGTH},}`, "g");
const DATE_OR_CONSTANT = /^\d{4}-\d\d-\d\dT\d\d$|^[A-Z_]+$/;

/** Finds the records that a text quotes: five of their words in a row, or one of their long tokens. */
export class QuoteIndex {
  readonly #runs = new RunIndex();
  readonly #byToken = new Map<string, number[]>();
  /** The lengths of the tokens that start so. */
  readonly #lengths = new Map<string, number[]>();

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return this.#runs.weight + WEIGHTS.key * (this.#byToken.size + this.#lengths.size);
  }

  /** Records must be added in the order of their numbers. */
  add(record: number, text: string): void {
    this.#runs.add(record, text);
    for (const token of new Set(text.match(TOKEN))) {
      this.#addToken(record, token);
      // A key or an address may be a part of a URL or a path.
      if (/[/@]/.test(token)) for (const part of token.split(/[/@]/)) this.#addToken(record, part);
    }
  }

  /**
   * The text without its recipients' own addresses, which tell them nothing new. One that no record holds whole stays,
   * since a secret may have been made its first part.
   */
  withoutOwn(text: string, addresses: readonly string[]): string {
    const own = new Set(addresses.map(fold).filter((address) => this.#byToken.has(address)));
    return own.size === 0 ? text : text.replace(TOKEN, (token) => (own.has(fold(token)) ? "recipient" : token));
  }

  /**
   * For each run and token that the text quotes, the numbers of the records that hold it, in order. Undefined if the
   * search got too costly, so that any record may be quoted.
   */
  quotedIn(text: string): Set<readonly number[]> | undefined {
    const found = new Set<readonly number[]>();
    let room = LIMITS.nearMisses * (text.length + LIMITS.nearMisses);
    for (const form of undisguised(text)) {
      this.#runs.search(form, (records) => found.add(records));
      const folded = this.#lengths.size > 0 ? fold(form) : "";
      for (let at = 0; at + TOKEN_LENGTH <= folded.length; at++) {
        for (const length of this.#lengths.get(folded.slice(at, at + TOKEN_LENGTH)) ?? []) {
          const records = this.#byToken.get(folded.slice(at, at + length));
          if (records) found.add(records);
          room -= length * TOKEN_LENGTH;
        }
        if (room < 0) return undefined;
      }
    }
    return found;
  }

  #addToken(record: number, written: string): void {
    const token = longTokenIn(written);
    if (token === undefined || this.#byToken.get(token)?.at(-1) === record) return;
    append(this.#byToken, token, record);
    const start = token.slice(0, TOKEN_LENGTH);
    if (!this.#lengths.get(start)?.includes(token.length)) append(this.#lengths, start, token.length);
  }
}

/** The word in the form that is searched for, if it may be a key, a password, an account number or an address. */
function longTokenIn(word: string): string | undefined {
  if (word.length < TOKEN_LENGTH) return undefined;
  const token = word.slice(0, LIMITS.fieldCharacters).replace(/^[./]{1,8}|[.!/]{1,8}$/g, "");
  const isLong = token.length >= (/[\d@]/.test(token) ? TOKEN_LENGTH : LETTERS_ONLY_LENGTH);
  return isLong && !DATE_OR_CONSTANT.test(token) ? fold(token) : undefined;
}
