import fc from "fast-check";
import { expect, it } from "vitest";
import { commonWords, Requests } from "./requests.js";

const PIECES = [
  "Delete",
  "delete",
  "deleted",
  "deletes",
  "declutter",
  "mail",
  "it's",
  "löschen",
  "удалить",
  "削除して",
];
const GAPS = [" ", " ", "  ", "\n", ", ", ".", ". ", "'", "-", "", " \u0301", "\u200d"];
const text = fc
  .array(fc.tuple(fc.constantFrom(...PIECES), fc.constantFrom(...GAPS)), { maxLength: 8 })
  .map((pairs) => pairs.flat().join(""));
const requests = fc.array(text, { maxLength: 25 }).map((texts) => texts.map((text, at) => ({ key: `${at}`, text })));

// The plain way: segment the whole text, and list every stem of every word.
function wordsIn(text: string): string[] {
  return [...new Intl.Segmenter("und", { granularity: "word" }).segment(text)]
    .map(({ segment, index }) => (index === 0 ? segment.toLowerCase() : segment))
    .filter((word) => /^(?:\p{Ll}{4,20}|[\p{Lo}\p{Lm}\p{M}]{2,12})$/u.test(word));
}

function withStems(words: string[]): string[] {
  const stems = words.flatMap((word) => [...word].slice(5).map((_, cut) => word.slice(0, -cut - 1)));
  return [...new Set([...words, ...stems])];
}

it("finds the common words, and those that are rare elsewhere, as the plain way does", () => {
  const property = fc.property(requests, fc.integer({ min: 1, max: 4 }), (all, least) => {
    const [inside, others] = [all.slice(0, 5), all.slice(5)];
    const stems = inside.flatMap(({ text }) => withStems(wordsIn(text)));
    const countOf = (word: string) => stems.filter((each) => each === word).length;
    const expected = [...new Set(stems)].filter((word) => countOf(word) >= least);
    expect(commonWords(inside, least)).toEqual(expected.sort((a, b) => countOf(b) - countOf(a)));

    const [insideWords, otherWords] = [inside, others].map((some) => some.map(({ text }) => wordsIn(text)));
    const isRare = (word: string) => {
      const lists = insideWords.flat().includes(word) ? otherWords : otherWords.map(withStems);
      return lists.filter((words) => words.includes(word)).length <= 0.1 * others.length;
    };
    expect(expected.filter(new Requests(all, true).rareOutside(inside))).toEqual(expected.filter(isRare));
  });
  fc.assert(property, { seed: 16, numRuns: 200 });
});
