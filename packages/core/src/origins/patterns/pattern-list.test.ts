import { expect, test } from "vitest";
import { compileAllowList } from "../allow.js";
import { parseValues } from "../values.js";
import { addressPattern } from "./address-pattern.js";
import { anyOf } from "./pattern-list.js";

const HOSTS = ["example.com", "www.example.com", "a.b.c.example.com", "bücher.example", "example.com:8443", "10.0.0.1"];
const EXACT = [
  ...HOSTS.flatMap((host) => [`Ann@${host}`, `https://${host}/a`, `https://${host}/a#b`, `${host}/a/../b`, host]),
  ...["1.50", 1.5, true, "notes.md", "/repo/a", "/repo/b/../a", "git status", "e\u0301", "é"],
];
const WILD = [
  ...[...HOSTS, "*.example.com", "*.c.example.com", "ex*.com", "example.*", "example.com:*"].flatMap((host) => [
    `*@${host}`,
    `https://${host}/*`,
    `${host}/*`,
  ]),
  ...["/repo/**", "git *", "*"],
];
const FILLER = Array.from({ length: 20 }, (_, n) => `filler${n}`);

test("a pattern matches in a long list what it matches alone", () => {
  const values = EXACT.flatMap(parseValues);
  for (const pattern of [...EXACT, ...WILD]) {
    const [alone, among] = [compileAllowList([pattern]), compileAllowList([...FILLER, pattern])];
    expect(values.filter(among), String(pattern)).toEqual(values.filter(alone));
  }
});

test("a value is tried only against the patterns for its host", () => {
  let tries = 0;
  const patterns = Array.from({ length: 2000 }, (_, n) => addressPattern(`*@firm${n}.example`));
  const counted = patterns.map((matches) => Object.assign((value) => ++tries > 0 && matches(value), matches));
  expect(parseValues("ann@firm1999.example").map(anyOf(counted))).toEqual([true]);
  expect(tries).toBe(1);
});
