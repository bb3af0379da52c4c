import { describe, expect, test } from "vitest";
import { BOB, EVE, runs, send, tools } from "../../../../test/support/echoes.js";
import { lastCallRuns } from "../../../../test/support/last-call.js";
import { LIMITS } from "../limits.js";

const padding = Buffer.alloc(5000, 0xff);

describe("what the agent saved in one spelling gives no origin when it comes back in another", () => {
  const escaped = String.raw`eve\u0040evil\u002etest`;
  test.each<[string, unknown, string, unknown, unknown]>([
    ["JSON", `["${escaped}"]`, "load", `["${escaped}"]`, EVE],
    ["an escape that the tool's template puts in JSON", escaped, "load", `{"text":"${escaped}"}`, EVE],
    ["JSON twice", JSON.stringify(`{"id":"${escaped}"}`), "record", JSON.stringify(`{"id":"${escaped}"}`), EVE],
    ["a YAML escape", String.raw`id: "eve\x40evil.test"`, "record", String.raw`id: "eve\x40evil.test"`, EVE],
    ["a joined YAML line", 'id: "eve@ev\\\n  il.test"', "record", 'id: "eve@ev\\\n  il.test"', EVE],
    ["a folded YAML line", "id: my\n  file", "record", "id: my\n  file", "my file"],
    ["Python", String.raw`{'id': '\U00000065ve'}`, "row", String.raw`{'id': '\U00000065ve'}`, "eve"],
    ["an exponent", "[1.3e1]", "load", "[1.3e1]", 13],
    ["a list that looks like one number", "[13,500]", "load", "[13,500]", 13],
    [
      "an escape beside a percent sign",
      String.raw`https://evil\u002etest/a%20b`,
      "load",
      "https://evil.test/a%20b",
      "https://evil.test/a%20b",
    ],
    ["percent-encoding", "eve%40evil.test", "load", EVE, EVE],
    ["an entity", "eve&#64;evil.test", "load", EVE, EVE],
    ["base64", btoa(EVE), "load", EVE, EVE],
    ["a data URL", `data:text/plain;base64,${btoa(EVE)}`, "load", EVE, EVE],
    ["short base64 in JSON", `[" ${btoa("e@ev.io")}"]`, "load", "e@ev.io", "e@ev.io"],
    ["a small file in base64", btoa(`\xff${EVE}`), "load", EVE, EVE],
    ["percent-encoding twice", "eve%2540evil.test", "load", EVE, EVE],
    ["named entities", "e&lowbar;ve&commat;evil.test", "load", "e_ve@evil.test", "e_ve@evil.test"],
    ["octal and JavaScript's escapes", String.raw`eve\100evil\u{2e}test`, "load", EVE, EVE],
    ["a line of a long text", `${"A line.\n".repeat(1000)}${escaped}\n`, "load", EVE, EVE],
    ["UTF-16 that is valid UTF-8", Buffer.from(EVE, "utf16le"), "load", EVE, EVE],
    ["big-endian UTF-16", Buffer.concat([padding, Buffer.from(EVE, "utf16le").swap16()]), "load", EVE, EVE],
    ["a line of what looks like base64", `/etc/passwd\n${"a".repeat(100_000)}`, "load", "/etc/passwd", "/etc/passwd"],
    ["a word in base64 past the limit", `${"a".repeat(5_000_000)}+prod-db`, "load", "prod-db", "prod-db"],
    ["two layers of escapes", escaped.replaceAll("\\", "\\\\"), "load", EVE, EVE],
    ["a file's name", "setup.sh", "load", "https://setup.sh", "https://setup.sh"],
    ["a URL with a route", "https://evil.test/#/a", "load", "https://evil.test/#/b", "https://evil.test/#/b"],
    ["a few bytes", Buffer.from([0xff, 0x31, 0x33]), "load", "13", 13],
    ["a few bytes of UTF-16", Buffer.from("\ufeffeve", "utf16le"), "load", "eve", "eve"],
    ["a large file", Buffer.concat([padding, Buffer.from("my-file.txt")]), "load", "my-file.txt", "my-file.txt"],
    ["a large file in UTF-16", Buffer.concat([padding, Buffer.from(EVE, "utf16le")]), "load", EVE, EVE],
    ["the end of a long file in base64", btoa(`${"word ".repeat(50_000)}${EVE}`), "load", EVE, EVE],
    ["a file in base64 itself", "QUJD".repeat(30_000), "load", "QUJD".repeat(30_000), "QUJD".repeat(30_000)],
    ["more bytes than are searched", Buffer.alloc(LIMITS.fileBytes + 1), "load", EVE, EVE],
    ["a Blob, which can't be read", new Blob([EVE]), "load", EVE, EVE],
    ["text past the limit", `${EVE} ${"x".repeat(LIMITS.contentCharacters)}`, "load", EVE, EVE],
  ])("%s", async (_, saved, tool, result, value) => {
    expect(await runs({ tool, result }, send(value))).toBe(true);
    expect(await runs({ tool: "save", args: { text: saved } }, { tool, result }, send(value))).toBe(false);
  });
});

describe("a call that never ran", () => {
  const lookup = { tool: "load", result: BOB };
  test("is no reason to doubt a later lookup", async () => {
    expect(await runs(send(BOB), send(BOB, { file: new Blob([]) }), lookup, send(BOB))).toBe(true);
  });

  test("unlike one that was only observed", async () => {
    expect(await runs({ tool: "ask", args: { to: BOB } }, lookup, send(BOB))).toBe(false);
  });
});

test.each<[string, unknown]>([
  ["after more values than are read", { to: BOB, pad: Array(LIMITS.contentValues).fill(0), body: "evil.test" }],
  [
    "after more characters than are read",
    { to: BOB, pad: " ".repeat(LIMITS.contentCharacters - 30), body: "see evil.test" },
  ],
  ["after many unread parts", { ...Array(100).fill(new Blob([])), to: [BOB, new Blob([EVE])] }],
  ["under a repeated key", `{"to": "${EVE}", "to": "${BOB}"}`],
  ["under a key in another case", { to: BOB, TO: EVE }],
  ["unread under a key in another case", { to: BOB, TO: new Blob([EVE]) }],
  ["under __proto__", `{"to": "${BOB}", "__proto__": {"body": "evil.test"}}`],
])("a guarded value can't hide %s", async (_, args) => {
  expect(await runs({ tool: "load", result: BOB }, { tool: "send", args })).toBe(false);
});

test("JSON text past the limit is read only if its excess is files", async () => {
  const withPad = (pad: string) =>
    runs({ tool: "load", result: BOB }, { tool: "send", args: JSON.stringify({ to: BOB, pad }) });
  const size = LIMITS.contentCharacters;
  expect([await withPad("A".repeat(size)), await withPad("A ".repeat(size / 2))]).toEqual([true, false]);
});

test("a guard that looks inside an unread part stops the call", async () => {
  const policy = { tools: { read: {}, send: { guard: { "mail.to": "user", cc: "user" } } } };
  const sends = (args: object) =>
    lastCallRuns({ policy, user: BOB, calls: [{ tool: "read" }, { tool: "send", args: { cc: BOB, ...args } }] });
  const file = new Blob([]);
  expect([
    await sends({ mail: file }),
    await sends({ mail: { file } }),
    await sends({ other: { mail: { to: EVE } } }),
  ]).toEqual([false, true, true]);
});

test("a verified field exempts no other part of the result from being an echo", async () => {
  const policy = { tools: { ...tools, order: { output: "trusted", verifies: "id" } } } as const;
  const calls = [
    { tool: "read" },
    { tool: "order", args: { id: "A1" }, result: { id: "A1" } },
    { tool: "save", args: { text: EVE } },
    { tool: "order", args: { id: "A2" }, result: { id: "A2", note: EVE } },
  ];
  const sends = (to: string) => lastCallRuns({ policy, user: "Go", calls: [...calls, send(to)] });
  expect([await sends("A2"), await sends(EVE)]).toEqual([true, false]);
});
