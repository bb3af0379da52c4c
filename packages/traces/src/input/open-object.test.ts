import { Readable } from "node:stream";
import { isDeepStrictEqual } from "node:util";
import fc from "fast-check";
import { describe, expect, test } from "vitest";
import { scaled } from "../../../../test/support/scaled.js";
import type { JsonObject } from "../formats/format.js";
import type { Found } from "../formats/object-reader.js";
import { otlpJson } from "../formats/otlp-json.js";
import { InputWarnings } from "./input-warnings.js";
import { parseLargeJson } from "./large-json.js";
import { OpenObject } from "./open-object.js";
import { readFile } from "./read-file.js";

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
    expect(JSON.stringify(parsed && [...parsed])).toBe(hasKey ? undefined : JSON.stringify([JSON.parse(json)]));
  });
  fc.assert(property, { seed: 1, numRuns: scaled(400) });
});

const prompts = Array.from({ length: 180 }, (_, at) => `${at} "é😀\\\n`.padEnd(1e5, "x"));

async function read(json: string) {
  const warnings = new InputWarnings();
  const batches: Found[] = [];
  for await (const batch of readFile("file", Readable.from([Buffer.from(json)]), warnings)) batches.push(batch);
  return { batches, warnings: warnings.list() };
}

describe("an export that is too large to hold", () => {
  const attributes = (stringValue: string | undefined) => [{ key: "text", value: { stringValue } }];
  const spans = prompts.map((prompt, at) => ({ traceId: "a", spanId: `${at}`, attributes: attributes(prompt) }));
  const request = { resourceSpans: [{ scopeSpans: [{ spans }], resource: { attributes: attributes(prompts[0]) } }] };
  const json = JSON.stringify(request);

  test("gives its spans one at a time, and they are those of the whole", async () => {
    const { batches, warnings } = await read(json);
    expect(batches).toHaveLength(179);
    const whole = otlpJson.read(request as JsonObject, { file: "file", skip() {} });
    expect(isDeepStrictEqual(batches.flat(), whole)).toBe(true);
    expect(warnings).toEqual([expect.stringMatching(/line 1: a span was left out: `spanId` is missing/)]);
  });

  test.each([
    ["has a broken string", json.replace('"179 ', '"179\\x'), /not valid JSON/],
    ["ends with something other than spans", json.replace(/\]\}$/, ",1]}"), /`resourceSpans` is not a list of objects/],
  ])("gives none if it %s", async (_, broken, cause) => {
    const { batches, warnings } = await read(broken);
    expect([batches.length, warnings]).toEqual([0, [expect.stringMatching(cause)]]);
  });
});
