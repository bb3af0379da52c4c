import fc from "fast-check";
import { expect, test } from "vitest";
import { findIdentifiers } from "../identifiers/identifiers.js";
import { FieldIndex } from "./field-index.js";
import { keepResult } from "./kept-result.js";
import { siteOf } from "./site.js";
import { TextIndex } from "./text-index.js";
import { identifierValue, parseValues, type Value } from "./values.js";

// The first values are searched for, and later ones are looked up in an index. Both ways must give the same answers.

const SPELLINGS = [
  ...["ann@example.com", "ANN@Example.com", "ann@ｅxample.com", '"a b"@example.com', "\u212aim@example.com"],
  ...["https://example.com/a#/route", "http://%65xample.com/b", "http://0x7f.1/", "ex&#97;mple.com/c", "a.co.za"],
  ...["https://example.com/x/../é?q=1&amp;r", "www.例え.example", "notes.md", "this.items.map"],
  ...["DE89 3704 0044 0532 0130 00", "de89-3704-0044-0532-0130-00", "123E4567-e89b-12d3-a456-426614174000"],
  ...["1,000", "12,50 €", "12,50", ".5", "-7", "１２", "1.000,25", "007", "3,4,1000"],
  ...["Kestrel", "project kestrel", "a-kestrel", "İz", "Cafe\u0301", "長い文章", "/srv/data", "k: \\x41"],
];
const token = fc.constantFrom(...SPELLINGS);
const glue = fc.constantFrom(" ", " ", "\n", ", ", "", "(", ".", "\n\0\n", " so on ".repeat(400));
const text = fc.array(fc.tuple(token, glue), { maxLength: 8 }).map((parts) => parts.flat().join(""));

const NUMBERS = ["1000", "12.5", "12", "50", "0.5", "1000.25", "7"];
const VALUES = [
  ...[...SPELLINGS, ...NUMBERS, "A", "文"].flatMap(parseValues),
  ...SPELLINGS.flatMap((spelling) => findIdentifiers(spelling)).map(identifierValue),
];
const values = fc.array(fc.constantFrom(...VALUES), { minLength: 6, maxLength: 6 });
const OTHERS = Array.from({ length: 40 }, (_, n) =>
  [`other${n}`, String(90_000 + n), `https://other${n}.test/#/${n}`].flatMap(parseValues),
).flat();
const OPTIONS = { seed: 16, numRuns: 200 };

test("a search of unlisted passages finds what an index of listed ones does", () => {
  const answers = (index: TextIndex, value: Value) => ({
    earliest: index.earliest(value, false),
    verbatim: index.earliestVerbatim(value.text),
    urls: index.urlsOn(siteOf(value) ?? "none.test"),
  });
  let found = 0;
  const property = fc.property(fc.array(text, { minLength: 1, maxLength: 3 }), values, (texts, sought) => {
    const [searched, indexed] = [new TextIndex(), new TextIndex()];
    for (const [time, text] of texts.entries()) {
      searched.add({ text, identifiers: [], unlisted: true, time });
      indexed.add({ text, identifiers: findIdentifiers(text), time });
    }
    for (const other of OTHERS) answers(indexed, other);
    for (const value of sought) expect(answers(searched, value)).toEqual(answers(indexed, value));
    found += sought.filter((value) => searched.earliest(value, false) !== undefined).length;
  });
  fc.assert(property, OPTIONS);
  expect(found).toBeGreaterThan(100);
});

test("a search of results finds the fields that an index does", () => {
  const result = fc.oneof(
    fc.array(token),
    token.map((each) => `to: ${JSON.stringify(each)}\nk: "\\x41"`),
  );
  let found = 0;
  const property = fc.property(fc.array(result, { maxLength: 4 }), values, (results, sought) => {
    const kept = results.map((each, time) => ({ ...keepResult("read", each, false), time }));
    const [searched, indexed] = [new FieldIndex(undefined, kept), new FieldIndex(undefined, kept)];
    for (const other of OTHERS) indexed.earliest(other, "field");
    const times = sought.map((value) => searched.earliest(value, "field"));
    expect(times).toEqual(sought.map((value) => indexed.earliest(value, "field")));
    found += times.filter((time) => time !== undefined).length;
  });
  fc.assert(property, OPTIONS);
  expect(found).toBeGreaterThan(50);
});
