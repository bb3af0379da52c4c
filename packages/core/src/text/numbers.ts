import { standsWhole } from "./words.js";

/** Digits, grouped in thousands or not, with a fraction or not. */
const NUMBER_IN_TEXT = /(?:[1-9]\d{0,2}(?:,\d{3}){1,10}(?!\d|,\d)|\d+)(?:\.\d+)?/g;
/** A leading zero makes a string a code, such as a phone number, which has to match as written. */
const PLAIN_NUMBER = /^-?(?:0|[1-9]\d*)(?:\.\d+)?$/;

/** The one spelling of the number that the value is, or undefined. It is never rounded. */
export function parseNumber(value: string): string | undefined {
  return PLAIN_NUMBER.test(value) ? spell(value) : undefined;
}

/** The numbers that stand whole in the text, spelled as `parseNumber` does. */
export function numbersIn(text: string): string[] {
  const numbers: string[] = [];
  for (const { 0: digits, index } of text.matchAll(NUMBER_IN_TEXT)) {
    if (!standsWhole(text, index, index + digits.length)) continue;
    const negative = text[index - 1] === "-" && text[index - 2] !== "-";
    numbers.push(spell((negative ? "-" : "") + digits.replaceAll(",", "").replace(/^0+(?=\d)/, "")));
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
