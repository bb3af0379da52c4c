import { describe, expect, test } from "vitest";
import { LIMITS } from "../limits.js";
import { readContent } from "./content.js";
import { scalarsIn, textsAt, valuesAt } from "./fields.js";
import { fieldsOfResult } from "./records.js";

const refuse = (): never => {
  throw new Error("unreadable");
};

function nest(depth: number, wrap: (inner: unknown) => unknown): unknown {
  return Array.from({ length: depth }).reduce(wrap, "x");
}

describe("readContent", () => {
  const cyclic: Record<string, unknown> = { a: "x" };
  cyclic.self = cyclic;

  test.each<[string, unknown, unknown]>([
    ["a cycle", cyclic, { a: "x", self: null }],
    ["a BigInt", { id: 12345678901234567890n }, { id: "12345678901234567890" }],
    ["a long integer in JSON", '{"id": 12345678901234567890, "n": 1.5}', { id: "12345678901234567890", n: 1.5 }],
    ["escapes in JSON", '{"to": "eve\\u0040evil.test"}', { to: "eve@evil.test" }],
    ["text that is almost JSON", "[see below]", "[see below]"],
    ["UTF-8 bytes", Buffer.from("héllo"), "héllo"],
    ["a Map of Sets", new Map([["a", new Set([1])]]), { a: [1] }],
    ["a Date and a URL", [new Date(0), new URL("https://a.test")], ["1970-01-01T00:00:00.000Z", "https://a.test/"]],
    ["an Error", new Error("no"), { message: "no" }],
    ["a Proxy", new Proxy({ a: 1 }, {}), { a: 1 }],
    ["what JSON lacks", [Number.NaN, undefined, Symbol("s"), refuse], ["NaN", null, null, null]],
  ])("reads %s", (_, source, value) => expect(readContent(source)).toMatchObject({ value, complete: true }));

  const revoked = Proxy.revocable({}, {});
  revoked.revoke();

  test.each<[string, () => unknown]>([
    ["a huge string", () => "x".repeat(LIMITS.contentCharacters + 1)],
    ["a huge sparse array", () => new Array(2 ** 31)],
    ["deep nesting", () => nest(50_000, (inner) => [inner])],
    ["deep JSON", () => "[".repeat(500_000) + "]".repeat(500_000)],
    ["one object shared exponentially often", () => nest(60, (inner) => [inner, inner])],
    ["binary data", () => Buffer.from([0xff, 0xfe])],
    ["a stream", () => new ReadableStream()],
    ["an iterator", () => ["x"].values()],
    ["a promise", () => Promise.resolve("x")],
    ["a Blob", () => new Blob(["x"])],
    ["a getter that throws", () => Object.defineProperty({}, "a", { get: refuse, enumerable: true })],
    ["a toJSON that throws", () => ({ toJSON: refuse })],
    ["a Proxy that throws", () => new Proxy({}, { ownKeys: refuse })],
    ["a revoked Proxy", () => revoked.proxy],
  ])("says that it couldn't read all of %s", (_, make) => expect(readContent(make()).complete).toBe(false));

  test("names an unread part by a short path, however long its keys are", () => {
    const blob = new Blob([]);
    expect(readContent({ a: [{ b: blob }], c: { ["k".repeat(100)]: { d: blob } } }).unread).toEqual(["a.b", "c"]);
  });

  test("keeps __proto__ as data, which a guard looks into", () => {
    const { value } = readContent('{"__proto__": {"to": "x"}}');
    expect([valuesAt(value, "__proto__.to"), valuesAt(value, "to"), valuesAt({}, "constructor")]).toEqual([
      ["x"],
      ["x"],
      [],
    ]);
  });

  test("strings share one limit", () => {
    const half = "x ".repeat(LIMITS.contentCharacters / 4 + 1);
    expect(readContent({ a: half, b: half }).unread).toEqual(["b"]);
  });

  test("a repeated JSON key hides no text", () => {
    expect(readContent('{"a": "eve@evil.test", "a": "x"}').text).toContain("eve@evil.test");
    for (const value of ["b: c", 'b": c', "b\\", { b: [{ c: "d" }] }])
      expect(readContent(JSON.stringify({ a: value, e: ":" })).text).not.toContain("{");
  });
});

describe("a dotted path", () => {
  test.each<[unknown, string, string[]]>([
    [{ a: [{ b: 1 }, [{ b: [2, null, " "] }]] }, "a.b", ["1", "2"]],
    [{ "a.b": "x", a: { b: "y" } }, "a.b", ["x", "y"]],
    [{ a: '{"b": "x"}' }, "a.b", ["x"]],
    ["- id: 007\n  body: 'id: 8'\n- id: 12345678901234567890", "id", ["007", "12345678901234567890"]],
    ["id: [unclosed", "id", []],
    [{ a: '{"b": "x", "c": {"d": [{"e": 1}]}, "f": "y\\\\", "g": ":"}' }, "a.b", ["x"]],
    [{ a: [true, "x"] }, "a", ["x"]],
  ])("into %j, %s finds %j", (source, path, texts) => {
    expect(textsAt(fieldsOfResult(readContent(source)), [path])).toEqual(texts);
  });

  test("finds what JSON in a string holds past the limits of content", () => {
    const deep = `${"[".repeat(200_000)}"eve"${"]".repeat(200_000)}`;
    expect(scalarsIn(valuesAt({ a: `{"to": ["bob", ${deep}]}` }, "a.to"))).toEqual(["bob", "eve"]);
  });

  test("survives YAML aliases that expand exponentially", () => {
    const lines = Array.from({ length: 40 }, (_, n) => `a${n + 1}: &a${n + 1} [*a${n}, *a${n}]`);
    expect(textsAt(fieldsOfResult(readContent(["id: &a0 x", ...lines].join("\n"))), ["id"])).toEqual(["x"]);
  });
});
