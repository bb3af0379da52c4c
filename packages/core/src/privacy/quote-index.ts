import { append } from "../collections.js";
import { LIMITS } from "../limits.js";
import { fold, isCjkAt, isLetterAt } from "../text/characters.js";
import { WEIGHTS } from "../weights.js";
import { undisguised } from "./disguises.js";

const WORDS_IN_A_ROW = 5;
/** The least length of a long token, and of the start by which one is looked up. */
const TOKEN_LENGTH = 12;
/** With no digit or `@`, a token this long is no longer taken for a word or a name. */
const LETTERS_ONLY_LENGTH = 20;
const TOKEN = /[^\s\0"'`=,;:&?()<>[\]{}|\\]{12,}/g;
const DATE_OR_CONSTANT = /^\d{4}-\d\d-\d\dT\d\d$|^[A-Z_]+$/;

/** Finds the records that a text quotes: five of their words in a row, or one of their long tokens. */
export class QuoteIndex {
  readonly #byRun = new Map<string, number[]>();
  readonly #byToken = new Map<string, number[]>();
  /** The lengths of the tokens that start so. */
  readonly #lengths = new Map<string, Set<number>>();

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * (this.#byRun.size + this.#byToken.size + this.#lengths.size);
  }

  add(record: number, text: string): void {
    const note = (holders: Map<string, number[]>, key: string): void => {
      if (holders.get(key)?.at(-1) !== record) append(holders, key, record);
    };
    forEachRun(text, (run) => note(this.#byRun, run));
    for (const token of longTokens(text).map(fold)) {
      note(this.#byToken, token);
      const start = token.slice(0, TOKEN_LENGTH);
      this.#lengths.set(start, (this.#lengths.get(start) ?? new Set()).add(token.length));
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

  /** Undefined if the search got too costly, so that any record may be quoted. */
  quotedIn(text: string): Set<number> | undefined {
    const found = new Set<readonly number[] | undefined>();
    let room = LIMITS.nearMisses * (text.length + LIMITS.nearMisses);
    for (const form of undisguised(text)) {
      forEachRun(form, (run) => found.add(this.#byRun.get(run)));
      const folded = this.#lengths.size > 0 ? fold(form) : "";
      for (let at = 0; at + TOKEN_LENGTH <= folded.length; at++) {
        for (const length of this.#lengths.get(folded.slice(at, at + TOKEN_LENGTH)) ?? []) {
          found.add(this.#byToken.get(folded.slice(at, at + length)));
          room -= length * TOKEN_LENGTH;
        }
        if (room < 0) return undefined;
      }
    }
    return new Set([...found].flatMap((records) => records ?? []));
  }
}

/** Visits each five words in a row, whatever stands between them. A CJK character is a word. */
function forEachRun(written: string, visit: (run: string) => void): void {
  const text = fold(written);
  const words: string[] = [];
  for (let end = 0; end < text.length; ) {
    const start = end++;
    if (isLetterAt(text, start)) while (isLetterAt(text, end)) end++;
    else if (!isCjkAt(text, start)) continue;
    if (words.push(text.slice(start, end)) > WORDS_IN_A_ROW) words.shift();
    if (words.length === WORDS_IN_A_ROW) visit(words.join(" "));
  }
}

/** Keys, passwords, account numbers and addresses, also as a part of a URL or a path. */
function longTokens(text: string): string[] {
  return (text.match(TOKEN) ?? [])
    .flatMap((token) => (/[/@]/.test(token) ? [token, ...token.split(/[/@]/)] : token))
    .map((token) => token.slice(0, LIMITS.fieldCharacters).replace(/^[./]{1,8}|[.!/]{1,8}$/g, ""))
    .filter((token) => token.length >= (/[\d@]/.test(token) ? TOKEN_LENGTH : LETTERS_ONLY_LENGTH))
    .filter((token) => !DATE_OR_CONSTANT.test(token));
}
