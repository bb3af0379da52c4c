import { fold, isLetterAt } from "../text/characters.js";

/** Scripts that put no space between words, so a word may start anywhere. */
const UNSPACED =
  /^[\p{sc=Han}\p{sc=Hiragana}\p{sc=Katakana}\p{sc=Hangul}\p{sc=Thai}\p{sc=Lao}\p{sc=Khmer}\p{sc=Myanmar}]/u;

/** Whether the text has a word that starts with one of these, in any case. A part of an address or a path is no word. */
export function hasWordStartingWith(text: string, starts: readonly string[]): boolean {
  const folded = fold(text);
  return starts.map(fold).some((start) => {
    if (UNSPACED.test(start)) return folded.includes(start);
    for (let at = folded.indexOf(start); at >= 0; at = folded.indexOf(start, at + 1)) {
      const isJoined = /[./@_\\]/.test(folded.charAt(at - 1)) && isLetterAt(folded, at - 2);
      if (!isLetterAt(folded, at - 1) && !isJoined) return true;
    }
    return false;
  });
}
