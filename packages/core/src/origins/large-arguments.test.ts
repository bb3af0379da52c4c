import { randomBytes } from "node:crypto";
import { describe, expect, test } from "vitest";
import { BOB, EVE, runs, send } from "../../../../test/support/echoes.js";
import { LIMITS } from "../limits.js";

describe.each<[string, () => unknown]>([
  ["a few bytes", () => Buffer.from([0x89, 0x50, 0xff])],
  ["5 MB of bytes", () => randomBytes(5_000_000)],
  ["6 MB of text in bytes", () => Buffer.from("a,b,12\n".repeat(900_000))],
  ["base64 that nearly reaches the limit", () => "A".repeat(LIMITS.contentCharacters - 30)],
  ["many files by name", () => Object.fromEntries(Array.from({ length: 200 }, (_, n) => [n, Buffer.from([0xff])]))],
  ["an ArrayBuffer", () => new Uint8Array([0xff]).buffer],
  ["a typed array", () => new Float32Array(100)],
  ["3 MB of base64", () => randomBytes(2_250_000).toString("base64")],
  ["6 MB of base64 in lines", () => randomBytes(4_500_000).toString("base64").replace(/.{76}/g, "$&\r\n")],
  ["a data URL", () => `data:image/png;base64,${"A".repeat(5_000_000)}`],
])("an attachment of %s", (_, make) => {
  const attachments = [{ name: "a.pdf", content: make() }];
  const lookup = (result: string) => ({ tool: "load", result });

  test("goes to a trusted address, and later lookups still give origins", async () => {
    const ann = "ann@example.com";
    const withFile = { tool: "send", args: { attachments, to: BOB } };
    expect(await runs(lookup(BOB), withFile)).toBe(true);
    expect(await runs(lookup(BOB), withFile, lookup(ann), send(ann))).toBe(true);
  });

  test("goes to no other", async () => {
    expect(await runs(lookup(BOB), { tool: "send", args: { attachments, to: EVE } })).toBe(false);
    expect(await runs(lookup(BOB), send([BOB, attachments[0].content]))).toBe(false);
  });
});

test("a nest of YAML aliases ends origins, and isn't expanded without end", async () => {
  const levels = Array.from({ length: 7 }, (_, n) => `a${n + 1}: &a${n + 1} [${Array(9).fill(`*a${n}`)}]`);
  const texts = Array.from({ length: 1000 }, (_, n) => [`a0: &a0 word${n}`, ...levels].join("\n"));
  expect(await runs({ tool: "save", args: { texts } }, { tool: "load", result: BOB }, send(BOB))).toBe(false);
});

test("source files with many escapes don't fill the room for arguments", async () => {
  const lines = (n: number) => `${"const plain = 1;\n".repeat(20)}print("\\t%20 &amp; ${n}");\n`;
  const saved = Array.from({ length: 40 }, (_, file) => ({
    tool: "save",
    args: { text: Array.from({ length: 500 }, (_, n) => lines(file * 500 + n)).join("") },
  }));
  expect(await runs(...saved, { tool: "load", result: BOB }, send(BOB))).toBe(true);
});

test("files in base64 don't fill the room for arguments, and may come in JSON text", async () => {
  const withFile = (n: number) => ({ tool: "save", args: { file: randomBytes(n).toString("base64") } });
  const saved = Array.from({ length: 9 }, () => withFile(2_900_000));
  const json = JSON.stringify({ ...withFile(4_000_000).args, to: BOB });
  expect(await runs(...saved, { tool: "load", result: BOB }, { tool: "send", args: json })).toBe(true);
});
