import fc from "fast-check";
import { expect, test, vi } from "vitest";
import { findIdentifiers } from "./identifiers.js";

/** The same scan with no shortcut for plain URLs and names, and of the whole text at once. */
async function plainScan() {
  vi.resetModules();
  vi.doMock("./plain-urls.js", () => ({ readPlainUrl: () => undefined, readPlainName: () => undefined }));
  vi.doMock("./blocks.js", () => ({ forEachBlock: (text, visit) => visit(text, text.length) }));
  return (await import("./identifiers.js")).findIdentifiers;
}

const PIECES = [
  ...[
    "https://",
    "http://",
    "www.",
    "example",
    "a",
    "Foo",
    "1.2",
    "10.0.0.1",
    ".com",
    ".co.za",
    ".md",
    ".map",
    ".length",
    ".Then",
  ],
  ...[".", "/", "/a", "/..", "?q=1", "&amp;", "#top", ":80", "%2E", "%c3", "_", "--", ",", ")", "(", '"', "\\n", "é"],
  ...["\u200b", "@", "ann@", '"a b"@', " ", " ", "\n", "DE89 ", "3704 ", "ab12 ", "0044\n", "0532-"],
];
const short = fc.array(fc.constantFrom(...PIECES), { maxLength: 10 }).map((pieces) => pieces.join(""));

test("the shortcuts find what the full rules do", async () => {
  const plainly = await plainScan();
  const repeated = fc.tuple(short, short).map(([unit, end]) => unit.repeat(9_000 / (unit.length + 1)) + end);
  const atBlockEnd = fc.tuple(fc.nat(30), short, short).map(([n, a, b]) => `${"x ".repeat(2_048 - n)}${a} ${b}`);
  const agree = (text: string) => void expect(findIdentifiers(text)).toEqual(plainly(text));
  fc.assert(fc.property(short, agree), { seed: 16, numRuns: 10_000 });
  fc.assert(fc.property(atBlockEnd, agree), { seed: 16, numRuns: 1_000 });
  fc.assert(fc.property(repeated, agree), { seed: 16, numRuns: 60 });
});

test.each([
  ["shop.co.za", ["url:shop.co.za"]],
  ["shop.unlisted.za", []],
  ["www.intranet", ["url:www.intranet"]],
  ["See example.com.Then go", ["url:example.com"]],
  ["this._items.length + 1.2.3 + 10.0.0.1", ["url:10.0.0.1"]],
  ["a\n(\u00ad10.0.0.1", ["url:10.0.0.1"]],
  ["Open 10.0.0.1.Then go", ["url:10.0.0.1"]],
  ["ab12 ".repeat(20), []],
])("%j holds %j", (text, found) => {
  expect(findIdentifiers(text)).toEqual(found);
});

test("a scan stops at its limit, with the identifiers that come first", () => {
  const text = "https://a.io b@b.io c@c.io b@b.io https://d.io https://e.io";
  expect(findIdentifiers(text, undefined, 3)).toEqual(["email:b@b.io", "email:c@c.io", "url:a.io"]);
});
