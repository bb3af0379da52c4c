import fc from "fast-check";
import { expect, test } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import { parseLargeJson } from "./large-json.js";
import { OpenObject } from "./open-object.js";

const text = fc.string({ unit: fc.constantFrom("a", '"', "\\", "{", "}", "é", "\n"), maxLength: 5 });
const { value } = fc.letrec((tie) => ({
  value: fc.oneof({ maxDepth: 3 }, text, fc.nat(), fc.array(tie("value")), fc.dictionary(text, tie("value"))),
}));

function cut(whole: string, size: number): string[] {
  return Array.from({ length: Math.ceil(whole.length / size) }, (_, at) => whole.slice(at * size, (at + 1) * size));
}

function opened(json: string, size: number): OpenObject {
  const open = new OpenObject(1);
  for (const piece of cut(`${json}"}`, size)) if (!open.closed) open.take(piece, 0);
  return open;
}

test("an object ends at its own brace, wherever its text is cut", () => {
  const property = fc.property(value, fc.integer({ min: 1, max: 9 }), (inner, size) => {
    const json = JSON.stringify({ inner });
    expect(opened(json, size)).toMatchObject({ closed: true, text: json });
  });
  fc.assert(property, { seed: 1, numRuns: scaled(1000) });
});

test("parsing some strings apart gives the same value, unless one is a key", () => {
  const property = fc.property(value, fc.integer({ min: 1, max: 30 }), fc.nat(12), (inner, size, longest) => {
    const json = `{"":${JSON.stringify(inner)},"__proto__":"a long one"}`;
    const long = [...json.matchAll(/"(?:\\.|[^"\\])*"/g)].filter(([each]) => each.length > longest);
    const bounds = long.map(({ index, 0: each }) => [index, index + each.length] as const);
    const hasKey = bounds.some(([, end]) => json[end] === ":");
    const parsed = parseLargeJson(cut(json, size), bounds);
    expect(JSON.stringify(parsed)).toBe(hasKey ? undefined : JSON.stringify(JSON.parse(json)));
  });
  fc.assert(property, { seed: 1, numRuns: scaled(1000) });
});

test.each([5e6, 2e7])("an object of %d characters is read exactly, and a broken one is refused", (length) => {
  const prompts = Array.from({ length: length / 1e5 }, (_, at) => `${at} "é😀\\\n`.padEnd(1e5, "x"));
  const json = `{"prompts":${JSON.stringify(prompts)},"id":12345678901234567890,"score":NaN}`;
  const lines = (whole: string) => {
    const open = new OpenObject(1);
    for (const piece of whole.split(/(?<=",)/)) open.take(piece, 0);
    return open;
  };
  const expected = { prompts, id: "12345678901234567890", score: "NaN" };
  expect(JSON.stringify(lines(json).parse()) === JSON.stringify(expected)).toBe(true);
  const broken = json.replace("xxx", "\\x");
  const open = lines(broken);
  expect(() => open.parse()).toThrow(SyntaxError);
  expect(open.text === broken).toBe(true);
});
