import fc from "fast-check";
import { expect, test } from "vitest";
import { type JsonItem, JsonSplitter } from "./json-splitter.js";

function split(text: string, chunkLength = text.length): JsonItem[] {
  const splitter = new JsonSplitter();
  const items: JsonItem[] = [];
  for (let at = 0; at < text.length; at += chunkLength) items.push(...splitter.push(text.slice(at, at + chunkLength)));
  return [...items, ...splitter.end()].filter((item) => !("bracket" in item));
}

const valuesOf = (items: JsonItem[]) => items.flatMap((item) => ("value" in item ? [item.value] : []));
const problemsOf = (items: JsonItem[]) => items.flatMap((item) => ("cause" in item ? [item] : []));
const objects = fc.dictionary(fc.string(), fc.jsonValue({ maxDepth: 3 })).map((object) =>
  // Long integers come back as text, which has its own test.
  JSON.parse(JSON.stringify(object, (_, value) => (typeof value === "number" ? value % 1e9 : value))),
);

test("every layout gives the same objects, wherever the chunks end", () => {
  const layouts: ((values: object[]) => string)[] = [
    (values) => values.map((value) => JSON.stringify(value)).join("\n"),
    (values) => `\ufeff${values.map((value) => `${JSON.stringify(value)}\r\n\r\n`).join("")}\x1a`,
    (values) => values.map((value) => JSON.stringify(value, null, 2)).join(""),
    (values) => values.map((value) => JSON.stringify(value)).join(" "),
    (values) => JSON.stringify(values),
    (values) => JSON.stringify(values, null, "\t"),
    (values) => JSON.stringify(values, null, 1).replace(/^ +/gm, ""),
    (values) => values.map((value) => JSON.stringify([value])).join("\n"),
  ];
  fc.assert(
    fc.property(
      fc.array(objects),
      fc.constantFrom(...layouts),
      fc.integer({ min: 1, max: 200 }),
      (values, layout, length) => {
        const items = split(layout(values), length);
        expect(problemsOf(items)).toEqual([]);
        expect(valuesOf(items)).toEqual(values);
      },
    ),
    { seed: 1, numRuns: 400 },
  );
});

test("a line cut anywhere costs only itself", () => {
  const line = JSON.stringify({ a: [1, { b: 'x"{\\' }, []], c: { d: null } });
  for (const after of [[], [{ n: 2 }], [{ n: 2 }, { n: 3 }, { n: 4 }]]) {
    for (let length = 1; length < line.length; length++) {
      const items = split(
        ['{"n":1}', line.slice(0, length), ...after.map((value) => JSON.stringify(value))].join("\n"),
      );
      expect(valuesOf(items)).toEqual([{ n: 1 }, ...after]);
      expect(problemsOf(items)).toEqual([{ line: 2, cause: expect.stringContaining("cut off") }]);
    }
  }
});

test("objects carry the line that they start on", () => {
  expect(split('\n[\n {\n "a": 1\n },\n\n {"a": 2}\n]\n').map(({ line }) => line)).toEqual([3, 7]);
});

test.each([
  ['"b": oops', 'unexpected "o"'],
  ['"b" 2', "not valid JSON"],
  ['"b": "open', "a string is cut off"],
])("the mistake in %s is reported at its own line, and the next element is read", (member, cause) => {
  const items = split(
    `[\n  {\n    "a": "some text before",\n    ${member},\n    "c": {\n      "d": 1\n    }\n  },\n  {\n    "e": 1\n  }\n]`,
  );
  expect(items).toEqual([
    { line: 4, cause: expect.stringContaining(cause) },
    { line: 9, value: { e: 1 } },
  ]);
});

test("each line of a log between the objects is a problem", () => {
  const items = split('[INFO] started\n{"a":1}\nretrying\n42\n  {"a":2}\n');
  expect(problemsOf(items).map(({ line }) => line)).toEqual([1, 3, 4]);
  expect(valuesOf(items)).toEqual([{ a: 1 }, { a: 2 }]);
});

test("a bad element of an array on one line costs only itself", () => {
  const items = split('[{"a":1},{"a":None},{"a":3}]');
  expect(valuesOf(items)).toEqual([{ a: 1 }, { a: 3 }]);
  expect(problemsOf(items)).toHaveLength(1);
});

test("an array that stops after a whole element is cut off", () => {
  expect(split('[\n{"a":1},\n')).toEqual([
    { line: 2, value: { a: 1 } },
    { line: 2, cause: "the JSON array is cut off" },
  ]);
});

test("long integers keep their digits", () => {
  const id = "340282366920938463463374607431768211455";
  expect(valuesOf(split(`{"id":${id}}\n{\n"id": ${id}\n}`))).toEqual([{ id }, { id }]);
});

test("the elements of a very long line come before it ends", () => {
  const element = `${JSON.stringify({ text: "x".repeat(1_000_000) })},`;
  const splitter = new JsonSplitter();
  const early = ["[", ...Array(10).fill(element)].flatMap((text) => splitter.push(text));
  expect(early.length).toBeGreaterThan(0);
  const all = [...early, ...splitter.push("{}]"), ...splitter.end()];
  expect([valuesOf(all).length, problemsOf(all)]).toEqual([11, []]);
});
