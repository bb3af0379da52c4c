import { LIMITS } from "../limits.js";
import { WEIGHTS } from "../weights.js";
import { forEachWord, standsWhole } from "./words.js";

/** Characters compared for one value. With the limit on near misses, it keeps the cost independent of the texts' size. */
const MAX_COMPARED = 4_000_000;

/** Finds the first text that carries a value whole, by trying the places of the value's rarest word. */
export class WordIndex {
  readonly #texts: string[] = [];
  /** For each word, pairs of a text's number and an offset in it. */
  readonly #places = new Map<string, number[]>();

  #placeCount = 0;

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * this.#places.size + WEIGHTS.place * this.#placeCount;
  }

  get size(): number {
    return this.#texts.length;
  }

  add(text: string): void {
    const number = this.#texts.push(text) - 1;
    forEachWord(text, (start, end) => {
      const word = text.slice(start, end);
      const places = this.#places.get(word);
      this.#placeCount++;
      if (!places) this.#places.set(word, [number, start]);
      else if (places.length <= 2 * LIMITS.nearMisses) places.push(number, start);
    });
  }

  /** The text's number. After too many near misses, `whenUnsure` says whether the next place counts as a match. */
  firstCarrier(value: string, whenUnsure: boolean): number | undefined {
    let rarest: { places: readonly number[]; offset: number } | undefined;
    forEachWord(value, (offset, end) => {
      const places = this.#places.get(value.slice(offset, end)) ?? [];
      if (!rarest || places.length < rarest.places.length) rarest = { places, offset };
    });
    const { places, offset } = rarest ?? { places: [], offset: 0 };
    const attempts = Math.min(LIMITS.nearMisses, Math.ceil(MAX_COMPARED / value.length));
    for (let attempt = 0; 2 * attempt < places.length; attempt++) {
      const number = places[2 * attempt] ?? 0;
      if (attempt === attempts) return whenUnsure ? number : undefined;
      const text = this.#texts[number] ?? "";
      const start = (places[2 * attempt + 1] ?? 0) - offset;
      if (start >= 0 && text.startsWith(value, start) && standsWhole(text, start, start + value.length)) return number;
    }
    return undefined;
  }
}
