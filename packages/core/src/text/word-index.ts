import { Clue } from "../identifiers/clue.js";
import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";
import { fold } from "./characters.js";
import { DeferredIndex, type Visit } from "./deferred-index.js";
import { forEachPlaceOf, forEachWord, standsWhole } from "./words.js";

/** Characters compared for one value. This and the limit on near misses keep the cost apart from the texts' size. */
const MAX_COMPARED = 4_000_000;
/** How many phrases are searched for whole, in the hope that their words needn't be looked up. */
const PHRASE_SEARCHES = 4;
const ONE_WORD = /^[\w./:@-]*$/;
/** A shorter text is folded at once, and a longer one only if it may hold a word that is asked for. */
const LONG_TEXT = 2000;
/** A word's place is one number: its text's number times this, plus its offset there. */
const PLACES_PER_TEXT = 2 ** 30;

interface Entry {
  readonly number: number;
  readonly written: string;
  /** As it is compared. */
  text: string | undefined;
}

/** Finds the first text that carries a value whole, by trying the places of the value's rarest word. */
export class WordIndex {
  readonly #entries: Entry[] = [];
  readonly #places = new DeferredIndex(this.#entries, this.#read.bind(this), { entriesPerKey: LIMITS.nearMisses + 1 });
  readonly #folds: boolean;
  #foldedCharacters = 0;
  #phraseSearches = 0;

  constructor(comparison: "folded" | "verbatim") {
    this.#folds = comparison === "folded";
  }

  /** Roughly the bytes that it holds beside the texts. */
  get weight(): number {
    return this.#places.weight + WEIGHTS.character * this.#foldedCharacters;
  }

  get size(): number {
    return this.#entries.length;
  }

  add(written: string): void {
    this.#entries.push({ number: this.size, written, text: this.#folds ? undefined : written });
  }

  /** The text's number. After too many near misses, `whenUnsure` says whether the next place counts as a match. */
  firstCarrier(written: string, whenUnsure: boolean): number | undefined {
    const value = this.#folds ? fold(written) : written;
    if (!whenUnsure && this.#lacksPhrase(value)) return undefined;
    const { places, offset } = this.#rarestWordOf(value);
    const attempts = Math.min(LIMITS.nearMisses, Math.ceil(MAX_COMPARED / value.length));
    for (const [attempt, place] of places.entries()) {
      const number = Math.floor(place / PLACES_PER_TEXT);
      if (attempt === attempts) return whenUnsure ? number : undefined;
      const text = this.#entries[number]?.text ?? "";
      const start = place - number * PLACES_PER_TEXT - offset;
      if (start >= 0 && text.startsWith(value, start) && standsWhole(text, start, start + value.length)) return number;
    }
    return undefined;
  }

  #lacksPhrase(value: string): boolean {
    if (this.#places.isBuilt || ONE_WORD.test(value) || ++this.#phraseSearches > PHRASE_SEARCHES) return false;
    return !this.#entries.some((entry) => mayHold(entry, value) && this.#textOf(entry).includes(value));
  }

  #rarestWordOf(value: string): { places: readonly number[]; offset: number } {
    let rarest: { places: readonly number[]; offset: number } | undefined;
    forEachWord(value, (offset, end) => {
      if (rarest?.places.length === 0) return;
      const places = this.#places.entriesOf(value.slice(offset, end));
      if (!rarest || places.length < rarest.places.length) rarest = { places, offset };
    });
    return rarest ?? { places: [], offset: 0 };
  }

  #read(entry: Entry, visit: Visit<number>, wanted?: string): void {
    if (wanted !== undefined && !mayHold(entry, wanted)) return;
    const text = this.#textOf(entry);
    const base = entry.number * PLACES_PER_TEXT;
    if (wanted === undefined) forEachWord(text, (start, end) => visit(text.slice(start, end), base + start));
    else forEachPlaceOf(wanted, text, (start) => visit(wanted, base + start));
  }

  #textOf(entry: Entry): string {
    if (entry.text === undefined) {
      const folded = fold(entry.written);
      const isCopy = folded !== entry.written;
      entry.text = isCopy ? folded : entry.written;
      if (isCopy) this.#foldedCharacters += folded.length;
    }
    return entry.text;
  }
}

function mayHold({ written, text }: Entry, value: string): boolean {
  return text !== undefined || written.length < LONG_TEXT || Clue.of(`text:${value}`).mayBeIn(written);
}
