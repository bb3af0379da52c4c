import { expect, test } from "vitest";
import { findIdentifiers } from "./identifiers.js";

const IBAN = "iban:DE89370400440532013000";

test.each<[text: string, found: string[]]>([
  ["ann@.example.com", []],
  ["pkg@1.2.3", []],
  ["ann@web2.example", ["email:ann@web2.example"]],
  ["ann@a.io", ["email:ann@a.io"]],
  ["ann@example.com..or not", ["email:ann@example.com"]],
  ["ann@example.com谢谢.Bye", ["email:ann@example.com"]],
  ["ann@例え.example", ["email:ann@xn--r8jz45g.example"]],
  ["ann@mail.例え.example", ["email:ann@mail.xn--r8jz45g.example"]],
  [String.raw`Pay\nDE89370400440532013000`, [IBAN]],
  ["XDE89370400440532013000", []],
  ["DE89-3704-0044-0532-0130-00 EUR", [IBAN]],
  ["DE89 37040044 0532013000 please", [IBAN]],
  ["DE89-3704-0044-0532-0130-01", []],
  ["NO93-8601-1117-947", ["iban:NO9386011117947"]],
  ["GB29-Nwbk-6016-1331-9268-19", ["iban:GB29NWBK60161331926819"]],
  ["AB12CDEFGHIJKLMNOP", []],
  ["AB12CDEFGHI345678", ["iban:AB12CDEFGHI345678"]],
  ["_https://example.com/a_", ["url:example.com/a"]],
  ["https://example.com/a_", ["url:example.com/a_"]],
])("%j holds %j", (text, found) => {
  const [type = ""] = (found[0] ?? (text.includes("@") ? "email" : "iban")).split(":");
  expect(findIdentifiers(text).filter((key) => key.startsWith(type))).toEqual(found);
});
