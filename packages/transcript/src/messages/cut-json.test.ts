import { expect, test } from "vitest";
import { findIdentifiers, readContent } from "../../../core/src/index.js";
import { salvageJson } from "./cut-json.js";

test.each([
  ['{"to":"ann@example.com","body":"write to bob@example.co', { to: "ann@example.com", body: "write to" }],
  ['{"a":1,"amount":12', { a: 1 }],
  ['[{"a":true},{"ke', [{ a: true }, {}]],
  ['{"a":"x\\ny\\u00', { a: "x" }],
  ["[The best breweries](https://example.com)", undefined],
  ["[{'title': 'Python prints this'}]", undefined],
  ['{"a":1} and more', undefined],
  ['"Quoted" words', undefined],
])("%s", (text, whole) => {
  expect(salvageJson(text)).toEqual(whole);
});

test("no cut makes an identifier that wasn't there", () => {
  const value = [{ to: "ann@example.com.au", n: [1.5, null], body: 'See "https://example.com/a/b"\nnow' }];
  const text = JSON.stringify(value);
  const real = findIdentifiers(readContent(value).text);
  expect(real).toHaveLength(2);
  for (let length = 1; length < text.length; length++) {
    const left = salvageJson(text.slice(0, length));
    expect(left, text.slice(0, length)).toBeDefined();
    expect(real).toEqual(expect.arrayContaining([...findIdentifiers(readContent(left).text)]));
  }
});
