import { standsWhole } from "./words.js";

/** Digits with the marks that group them or start a fraction. */
const DIGITS = /(?:(?<![\w.])\.)?\d+(?:[.,'’\u00a0\u202f]\d+){0,64}/g;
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

/** The numbers that stand whole in the text, spelled as `parseNumber` does. */
export function numbersIn(written: string): string[] {
  const text = written.replace(/[０-９]/g, (digit) => digit.normalize("NFKC")).replaceAll("−", "-");
  const numbers: string[] = [];
  const add = (digits: string, start: number): boolean => {
    const end = start + digits.length;
    const isMoney = digits.includes(",") && CURRENCY.test(text.slice(Math.max(0, start - 4), end + 4));
    const notation = NOTATIONS.find((each) => each.test(digits)) ?? (isMoney ? DECIMAL_COMMA : undefined);
    const [, whole, fraction = "0"] = notation?.exec(digits) ?? [];
    if (whole === undefined) return false;
    const sign = text[start - 1] === "-" && text[start - 2] !== "-" ? "-" : "";
    const integer = whole.replace(/\D/g, "").replace(/^0+/, "") || "0";
    if (standsWhole(text, start, end)) numbers.push(spell(`${sign}${integer}.${fraction}`));
    return true;
  };
  for (const { 0: digits, index } of text.matchAll(DIGITS)) {
    if (add(digits, index)) continue;
    // What is not one number is a list of them.
    for (const item of digits.matchAll(/[\d.]+/g)) add(item[0], index + item.index);
  }
  return numbers;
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
