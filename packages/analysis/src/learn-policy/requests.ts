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
const BUCKETS = 65_521;

const SEGMENTER = new Intl.Segmenter("und", { granularity: "word" });

/**
 * Each request's plain words, with a space on both sides of each. One string takes far less memory than a set would.
 * It is kept, since the same requests are learned from again for each part that is held out.
 */
const wordLists = new WeakMap<Asked, string>();

/** What an agent's users wrote, to tell a word that asks for one tool from a word that any request has. */
export class Requests {
  readonly vocabulary: Vocabulary;
  /** False keeps the users' own words and values out of the policy. */
  readonly mayQuote: boolean;
  readonly #all: readonly Asked[];

  constructor(all: readonly Asked[], mayQuote: boolean) {
    this.#all = all;
    this.mayQuote = mayQuote;
    this.vocabulary = vocabularyOf(all.map(({ text }) => text));
  }

  /** Tells whether a word is rare in the conversations other than these. */
  rareOutside(inside: readonly Asked[]): (word: string) => boolean {
    const keys = new Set(inside.map(({ key }) => key));
    const others = this.#all.filter(({ key }) => !keys.has(key));
    return (word) => {
      // A whole word tells even if other requests have it with an ending. A stem has to be rare with any ending.
      const isWhole = inside.some((asked) => wordListOf(asked).includes(` ${word} `));
      const sought = isWhole ? ` ${word} ` : ` ${word}`;
      let having = 0;
      return others.every((asked) => !wordListOf(asked).includes(sought) || ++having <= MAX_ELSEWHERE * others.length);
    };
  }
}

/** The words and stems that at least that many of the requests have, the most common first. */
export function commonWords(requests: readonly Asked[], least: number): string[] {
  // A word can't be more common than all the words in its bucket. Counting those first needs no memory for rare words.
  const inBucket = new Uint32Array(BUCKETS);
  for (const asked of requests) {
    for (const bucket of wordsOf(asked).map(bucketOf)) inBucket[bucket] = (inBucket[bucket] ?? 0) + 1;
  }
  const counts = new Map<string, number>();
  for (const asked of requests) {
    const words = wordsOf(asked).filter((word) => (inBucket[bucketOf(word)] ?? 0) >= least);
    for (const word of new Set([...words, ...words.flatMap(stemsOf)])) counts.set(word, (counts.get(word) ?? 0) + 1);
  }
  return [...counts]
    .filter(([, count]) => count >= least)
    .sort(([, a], [, b]) => b - a)
    .map(([word]) => word);
}

/** A hash of the word's first letters, so that its stems have the same. */
function bucketOf(word: string): number {
  let hash = 0;
  for (let at = 0; at < Math.min(word.length, MIN_STEM); at++) hash = (31 * hash + word.charCodeAt(at)) % BUCKETS;
  return hash;
}

function wordsOf(asked: Asked): string[] {
  return wordListOf(asked).split(" ").slice(1, -1);
}

function wordListOf(asked: Asked): string {
  return keptIn(wordLists, asked, () => {
    const words: string[] = [];
    // Node copies the whole text for each segment, so it is first cut where a word is sure to start.
    for (const [at, piece] of asked.text
      .replace(NOT_PROSE, " ")
      .split(/(?<= )(?=[A-Za-z])/)
      .entries()) {
      const segments = /^[A-Za-z]+ *$/.test(piece)
        ? [{ segment: piece.trimEnd(), index: 0 }]
        : SEGMENTER.segment(piece);
      for (const { segment, index } of segments) words.push(at === 0 && index === 0 ? segment.toLowerCase() : segment);
    }
    return ["", ...new Set(words.filter((word) => PLAIN_WORD.test(word))), ""].join(" ");
  });
}

/** A word's starts, the longest first. In many languages, two requests rarely have a verb in the same form. */
function stemsOf(word: string): string[] {
  const letters = [...word];
  return letters.slice(MIN_STEM).map((_, cut) => letters.slice(0, -cut - 1).join(""));
}
