import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";
import { DeferredIndex, type Visit } from "./deferred-index.js";
import { firstWhere } from "./first-where.js";
import { forEachPlaceOf, forEachWord, standsWhole } from "./words.js";

/** Characters compared for one value. With the limit on near misses, it keeps the cost independent of the texts' size. */
const MAX_COMPARED = 4_000_000;
/** How many phrases are searched for whole, in the hope that their words needn't be looked up. */
const PHRASE_SEARCHES = 4;

/** Finds the first text that carries a value whole, by trying the places of the value's rarest word. */
export class WordIndex {
  readonly #texts: string[] = [];
  /** Where each text would start if all were joined. A word's place is counted so, which makes it one number. */
  readonly #starts: number[] = [];
  readonly #numbers: number[] = [];
  readonly #places = new DeferredIndex(this.#numbers, this.#read.bind(this), { entriesPerKey: LIMITS.nearMisses + 1 });
  #characters = 0;
  #phraseSearches = 0;

  /** Roughly the bytes that it holds, with its texts. */
  get weight(): number {
    return this.#places.weight + WEIGHTS.character * this.#characters;
  }

  get size(): number {
    return this.#texts.length;
  }

  add(text: string): void {
    this.#numbers.push(this.#texts.length);
    this.#texts.push(text);
    this.#starts.push(this.#characters);
    this.#characters += text.length;
  }

  /** The text's number. After too many near misses, `whenUnsure` says whether the next place counts as a match. */
  firstCarrier(value: string, whenUnsure: boolean): number | undefined {
    if (!whenUnsure && this.#lacksPhrase(value)) return undefined;
    const { places, offset } = this.#rarestWordOf(value);
    const attempts = Math.min(LIMITS.nearMisses, Math.ceil(MAX_COMPARED / value.length));
    for (const [attempt, place] of places.entries()) {
      const number = firstWhere(this.#starts, (start) => start > place) - 1;
      if (attempt === attempts) return whenUnsure ? number : undefined;
      const text = this.#texts[number] ?? "";
      const start = place - (this.#starts[number] ?? 0) - offset;
      if (start >= 0 && text.startsWith(value, start) && standsWhole(text, start, start + value.length)) return number;
    }
    return undefined;
  }

  #lacksPhrase(value: string): boolean {
    if (this.#places.isBuilt || /^[\w./:@-]*$/.test(value) || ++this.#phraseSearches > PHRASE_SEARCHES) return false;
    return !this.#texts.some((text) => text.includes(value));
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

  #read(number: number, visit: Visit<number>, wanted?: string): void {
    const text = this.#texts[number] ?? "";
    const base = this.#starts[number] ?? 0;
    if (wanted === undefined) forEachWord(text, (start, end) => visit(text.slice(start, end), base + start));
    else forEachPlaceOf(wanted, text, (start) => visit(wanted, base + start));
  }
}
