import { unescapeBackslashes } from "../text/escapes.js";

/** A longer string is data, such as the source that a script edits, so the table's words aren't looked for in it. */
export const SHORT_STRING = /^\S{0,40}$/;
const QUOTE = /'''|"""|['"`]/g;
/** What stands before a string that is only text to find, put in or print, such as the `'item.key'` of a `replace`. */
const BEFORE_DATA =
  /(?:\b(?:print|log|replace(?:All)?|split|startswith|endswith|includes|index(?:Of)?|find|count|sub|search|match)\(|\b(?:old|new)\w* ?= ?)\s*[rfb]?$/i;

/** Strings with only a comma, a bracket or a slash between them, as in a list of arguments or of a path's parts. */
export interface StringList {
  /** The last few characters of code before the first string. */
  readonly before: string;
  readonly texts: string[];
}

export interface SplitCode {
  /** The code with its long strings taken out, and the quotes of the others made alike. */
  readonly skeleton: string;
  /** The strings that may be hosts, paths or commands. */
  readonly lists: readonly StringList[];
}

/** Finds the strings in code of any language with the usual quotes. */
export function splitCode(code: string): SplitCode {
  const lists: StringList[] = [];
  // For each kind of quote, the index up to which it is known to have no closing one. Searching that stretch again
  // would take quadratic time.
  const unclosed = new Map<string, number>();
  const quotes = new RegExp(QUOTE);
  let [skeleton, copied] = ["", 0];
  for (let found = quotes.exec(code); found; found = quotes.exec(code)) {
    const [quote] = found;
    if (found.index < (unclosed.get(quote) ?? 0)) continue;
    const end = endOfString(code, quotes.lastIndex, quote);
    if (!code.startsWith(quote, end)) {
      unclosed.set(quote, end);
      continue;
    }
    const [between, text] = [code.slice(copied, found.index), unescapeBackslashes(code.slice(quotes.lastIndex, end))];
    if (copied === 0 || !/^[\s,[(/]{1,80}$/.test(between)) lists.push({ before: between.slice(-40), texts: [] });
    const list = lists.at(-1);
    const isData = BEFORE_DATA.test(list?.before ?? "");
    if (!isData) list?.texts.push(text);
    skeleton += `${between}'${SHORT_STRING.test(text) && !isData ? text : ""}'`;
    copied = end + quote.length;
    quotes.lastIndex = copied;
  }
  return {
    // A regular expression's `.exec(` runs no code.
    skeleton: (skeleton + code.slice(copied)).replaceAll(".exec(", ".match("),
    lists: lists.filter(({ texts }) => texts.length > 0),
  };
}

/**
 * Where the string closes, or where the search gave up. A plain quote that stays open to the end of its line is an
 * apostrophe.
 */
function endOfString(code: string, start: number, quote: string): number {
  const endsWithLine = quote === "'" || quote === '"';
  let at = start;
  while (at < code.length && !(endsWithLine && code[at] === "\n") && !code.startsWith(quote, at))
    at += code[at] === "\\" ? 2 : 1;
  return at;
}
