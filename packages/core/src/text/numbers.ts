import { isAscii, isOneOf, toNfc } from "./characters.js";
import { standsWhole } from "./words.js";

/** Digits with the marks that group them or start a fraction. */
const DIGITS = /(?:(?<![\w.])\.)?\d+(?:[.,'’\u00a0\u202f]\d+){0,64}/g;
const DIGITS_AND_MARKS = "0123456789.,'’\u00a0\u202f";
const WIDE_DIGIT = /[０-９]/;
/** Each captures the whole part and the fraction. */
const NOTATIONS = [
  /^(\d*)(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:,\d{3})+|[1-9]\d?(?:,\d\d)+,\d{3})(?:\.(\d+))?$/,
  /^([1-9]\d{0,2}(?:['’\u00a0\u202f]\d{3})+)(?:[.,](\d+))?$/,
  /^([1-9]\d{0,2}(?:\.\d{3})+),(\d\d?)$/,
];
/** `12,50` is two numbers, unless a currency that is written with a decimal comma stands beside it. */
const DECIMAL_COMMA = /^(\d+),(\d\d?)$/;
const CURRENCY = /€|\b(?:eur|chf|kr|zł|r\$)/i;
/** A leading zero makes a string a code, such as a phone number, which has to match as written. */
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** The one spelling of the number that the value is, or undefined. It is never rounded. */
export function parseNumber(value: string): string | undefined {
  return PLAIN_NUMBER.test(value) ? spell(value) : undefined;
}

/**
 * Visits the numbers that stand whole in the text, spelled as `parseNumber` does, until `visit` returns false. Given a
 * `wanted` number, it passes over most of the others.
 */
export function forEachNumber(written: string, visit: (number: string) => boolean, wanted?: string): void {
  // No notation puts a mark among the last three digits of the whole part. That of `.5` needn't be written at all.
  const clue = /[1-9]\d{0,2}$|\d{3}$/.exec(wanted?.split(".")[0] ?? "")?.[0] ?? "";
  if (!written.includes(clue) && !WIDE_DIGIT.test(written)) return;
  const text = inAsciiDigits(written);
  let clueAt = -1;
  for (let from = 0; ; ) {
    if (clue !== "" && clueAt < from) {
      clueAt = nextClue(text, clue, from);
      if (clueAt < 0) return;
      from = startOfDigits(text, clueAt, from);
    }
    DIGITS.lastIndex = from;
    const match = DIGITS.exec(text);
    if (!match) return;
    from = DIGITS.lastIndex;
    if (clueAt < from && !numbersAt(text, match[0], match.index, clue).every(visit)) return;
  }
}

function inAsciiDigits(text: string): string {
  if (isAscii(text)) return text;
  return toNfc(text)
    .replace(/[０-９]/g, (digit) => digit.normalize("NFKC"))
    .replaceAll("−", "-");
}

function nextClue(text: string, clue: string, from: number): number {
  let at = text.indexOf(clue, from);
  while (at >= 0 && isOneOf("0123456789", text, at + clue.length)) at = text.indexOf(clue, at + 1);
  return at;
}

function startOfDigits(text: string, inside: number, earliest: number): number {
  let start = inside;
  while (start > earliest && isOneOf(DIGITS_AND_MARKS, text, start - 1)) start--;
  return start;
}

/** The numbers that a match of `DIGITS` spells. What is not one number is a list of them. */
function numbersAt(text: string, digits: string, start: number, clue: string): string[] {
  const whole = readNumber(text, digits, start);
  if (whole) return whole;
  const items = [...digits.matchAll(/[\d.]+/g)].filter(([item]) => item.includes(clue));
  return items.flatMap((item) => readNumber(text, item[0], start + item.index) ?? []);
}

/** Undefined if the digits are in no notation, and empty if they are a part of a word. */
function readNumber(text: string, digits: string, start: number): string[] | undefined {
  const end = start + digits.length;
  const isMoney = digits.includes(",") && CURRENCY.test(text.slice(Math.max(0, start - 4), end + 4));
  const notation = NOTATIONS.find((each) => each.test(digits)) ?? (isMoney ? DECIMAL_COMMA : undefined);
  const [, whole, fraction = "0"] = notation?.exec(digits) ?? [];
  if (whole === undefined) return undefined;
  if (!standsWhole(text, start, end)) return [];
  const sign = text[start - 1] === "-" && text[start - 2] !== "-" ? "-" : "";
  const integer = whole.replace(/\D/g, "").replace(/^0+/, "") || "0";
  return [spell(`${sign}${integer}.${fraction}`)];
}

function spell(decimal: string): string {
  let end = decimal.length;
  if (decimal.includes(".")) {
    while (decimal[end - 1] === "0") end--;
    if (decimal[end - 1] === ".") end--;
  }
  const spelled = decimal.slice(0, end);
  return spelled === "-0" ? "0" : spelled;
}
