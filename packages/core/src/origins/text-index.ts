import { fold } from "../text/characters.js";
import { numbersIn } from "../text/numbers.js";
import { carries, forEachWord, wordsOf } from "../text/words.js";
import type { Value } from "./values.js";

/** Text that can carry values, with the identifiers already found in it. */
export interface Passage {
  readonly text: string;
  readonly identifiers: readonly string[];
}

export interface TimedPassage extends Passage {
  /** Orders passages across indexes. */
  readonly time: number;
}

/** Finds the earliest passage that carries a value, through the value's rarest word. */
export class TextIndex {
  readonly #passages: TimedPassage[] = [];
  readonly #texts = new Set<string>();
  readonly #earliestByKey = new Map<string, number>();
  readonly #byWord = new Map<string, TimedPassage[]>();
  // Most guarded values are identifiers, so numbers and words are indexed only once one is asked for.
  #numbersIndexed = 0;
  #wordsIndexed = 0;

  get passages(): readonly TimedPassage[] {
    return this.#passages;
  }

  /** Returns the number of characters that it now holds more. */
  add({ text, identifiers, time }: TimedPassage): number {
    const fresh = identifiers.filter((identifier) => !this.#earliestByKey.has(identifier));
    for (const identifier of fresh) this.#earliestByKey.set(identifier, time);
    const folded = fold(text);
    const kept = this.#texts.has(folded) ? "" : folded;
    if (kept === "" && fresh.length === 0) return 0;
    this.#texts.add(kept);
    this.#passages.push({ text: kept, identifiers: fresh, time });
    return kept.length + fresh.reduce((sum, identifier) => sum + identifier.length, 0);
  }

  /** The earliest carrier's time. `whenUnsure` answers for a passage that is too costly to search. */
  earliest(value: Value, whenUnsure: boolean): number | undefined {
    if (value.isBoolean) return undefined;
    if (value.key?.startsWith("number:")) this.#indexNumbers();
    if (value.key !== undefined) return this.#earliestByKey.get(value.key);
    const text = fold(value.text);
    if (text.includes("\0")) return undefined;
    this.#indexWords();
    let rarest: readonly TimedPassage[] | undefined;
    for (const word of wordsOf(text)) {
      const passages = this.#byWord.get(word) ?? [];
      if (!rarest || passages.length < rarest.length) rarest = passages;
    }
    return rarest?.find((passage) => carries(passage.text, text) ?? whenUnsure)?.time;
  }

  #indexNumbers(): void {
    for (const { text, time } of this.#passages.slice(this.#numbersIndexed)) {
      for (const number of numbersIn(text)) {
        if (!this.#earliestByKey.has(`number:${number}`)) this.#earliestByKey.set(`number:${number}`, time);
      }
    }
    this.#numbersIndexed = this.#passages.length;
  }

  #indexWords(): void {
    for (const passage of this.#passages.slice(this.#wordsIndexed)) {
      forEachWord(passage.text, (start, end) => {
        const word = passage.text.slice(start, end);
        const passages = this.#byWord.get(word);
        if (!passages) this.#byWord.set(word, [passage]);
        else if (passages.at(-1) !== passage) passages.push(passage);
      });
    }
    this.#wordsIndexed = this.#passages.length;
  }
}
