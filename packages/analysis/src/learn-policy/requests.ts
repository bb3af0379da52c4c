import { keptIn } from "../../../core/src/index.js";
import { type Vocabulary, vocabularyOf } from "./languages.js";
import type { Asked } from "./lesson.js";

/** A word tells of a tool if at most this share of the conversations that don't use the tool have it. */
const MAX_ELSEWHERE = 0.1;
/** Addresses, paths and codes. Prose in a script with no spaces is one long token, and stays. */
const NOT_PROSE = /(?<![!-~])[!-~]*[@/\d_][!-~]*/g;
/** A capital inside a sentence may start a person's name, which doesn't belong in a policy. */
const PLAIN_WORD = /^(?:\p{Ll}{4,20}|[\p{Lo}\p{Lm}\p{M}]{2,12})$/u;
/** Shorter starts are shared by words that have nothing to do with each other. */
const MIN_STEM = 5;

/** What an agent's users wrote, to tell a word that asks for one tool from a word that any request has. */
export class Requests {
  readonly vocabulary: Vocabulary;
  /** False keeps the users' own words and values out of the policy. */
  readonly mayQuote: boolean;
  readonly #all: readonly Asked[];
  readonly #words = new Map<string, ReadonlySet<string>>();
  readonly #stems = new Map<string, ReadonlySet<string>>();
  readonly #segmenter = new Intl.Segmenter("und", { granularity: "word" });

  constructor(all: readonly Asked[], mayQuote: boolean) {
    this.#all = all;
    this.mayQuote = mayQuote;
    this.vocabulary = vocabularyOf(all.map(({ text }) => text));
  }

  /** The plain words of a request, in their order, and then their stems. */
  stemsIn(text: string): ReadonlySet<string> {
    return keptIn(this.#stems, text, () => {
      const words = [...this.#wordsIn(text)];
      return new Set([...words, ...words.flatMap(stemsOf)]);
    });
  }

  #wordsIn(text: string): ReadonlySet<string> {
    return keptIn(this.#words, text, () => {
      const segments = [...this.#segmenter.segment(text.replace(NOT_PROSE, " "))];
      const words = segments.map(({ segment, index }) => (index === 0 ? segment.toLowerCase() : segment));
      return new Set(words.filter((word) => PLAIN_WORD.test(word)));
    });
  }

  /** Tells whether a word is rare in the conversations other than these. */
  rareOutside(inside: readonly Asked[]): (word: string) => boolean {
    const keys = new Set(inside.map(({ key }) => key));
    const others = this.#all.filter(({ key }) => !keys.has(key));
    return (word) => {
      // A whole word tells even if other requests have it with an ending. A stem has to be rare with any ending.
      const isWhole = inside.some(({ text }) => this.#wordsIn(text).has(word));
      const having = others.filter(({ text }) => (isWhole ? this.#wordsIn(text) : this.stemsIn(text)).has(word));
      return having.length <= MAX_ELSEWHERE * others.length;
    };
  }
}

/** A word's starts, the longest first. In many languages, two requests rarely have a verb in the same form. */
function stemsOf(word: string): string[] {
  const letters = [...word];
  return letters.slice(MIN_STEM).map((_, cut) => letters.slice(0, -cut - 1).join(""));
}
