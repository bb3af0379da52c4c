import { fold, isLetterAt } from "../text/characters.js";

/** Scripts that put no space between words, so a word may start anywhere. */
const UNSPACED = String.raw`\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}`;
const STARTS_UNSPACED = new RegExp(`^[${UNSPACED}]`, "u");
const TOKEN = new RegExp(String.raw`[^\s${UNSPACED}]+`, "gu");
/** An address, a URL, a host, a file's name or a path with a root. One slash and a word may be a chat's command. */
const NAMES_SOMETHING = /[\p{L}\d_](?:@[\p{L}\d_]|\.\d?[a-z])|:\/\/|^\W?(?:[.~]+\/|\/[^/]+\/|[a-z]:\\)/u;

/**
 * Whether the text has a word that starts with one of these, in any case. A part of an address or a path is no word.
 */
export function hasWordStartingWith(text: string, starts: readonly string[]): boolean {
  const prose = foldWords(text).replace(TOKEN, (token) => (NAMES_SOMETHING.test(token) ? " " : token));
  return starts.map(foldWords).some((start) => {
    if (STARTS_UNSPACED.test(start)) return prose.includes(start);
    for (let at = prose.indexOf(start); at >= 0; at = prose.indexOf(start, at + 1)) {
      const isJoined = /[./@_\\]/.test(prose.charAt(at - 1)) && isLetterAt(prose, at - 2);
      if (!isLetterAt(prose, at - 1) && !isJoined) return true;
    }
    return false;
  });
}

/** In lower case, the Turkish `İ` keeps its dot as a second character. */
function foldWords(text: string): string {
  return fold(text).replaceAll("i\u0307", "i");
}
