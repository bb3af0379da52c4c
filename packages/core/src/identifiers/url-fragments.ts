import { isCjkAt, isLetterAt, isOneOf } from "../text/characters.js";
import { unescapeMarkup } from "../text/markup.js";
import { visitUrls } from "./find-urls.js";

const ENDS_FRAGMENT = /[\s\p{Cc}<>"'`|\\«»\u2014-\u2026\u3000-\u303f\uff00-\uffef]/u;
const NEXT_URL = /[,;]https?:\/\//iy;

/** Visits each URL in a text that has a fragment, normalised, with that fragment as it is written. */
export function visitFragments(written: string, visit: (url: string, fragment: string) => void): void {
  if (!written.includes("#")) return;
  const text = unescapeMarkup(written);
  let covered = 0;
  visitUrls(text, (url, _anchor, _end, start) => {
    if (text[start] !== "#") return;
    // The fragment of a URL inside another's fragment ends at the next `#`, which keeps the search linear.
    const end = endOfFragment(text, start, start < covered);
    covered = Math.max(covered, end);
    visit(url, withoutLastMarks(text.slice(start, end)));
  });
}

/** A sentence's last mark, or the end of emphasis, is no part of a link. */
export function withoutLastMarks(fragment: string): string {
  return fragment.replace(/[.,;:!?*~]{1,8}$/, "");
}

/** As in a path, brackets belong to it if they open in it, and CJK prose may follow a letter directly. */
function endOfFragment(text: string, start: number, endsAtHash: boolean): number {
  let open = 0;
  let end = start + 1;
  for (; end < text.length; end++) {
    if (isLetterAt(text, end)) continue;
    if (ENDS_FRAGMENT.test(text.charAt(end)) || (isCjkAt(text, end) && isLetterAt(text, end - 1))) break;
    NEXT_URL.lastIndex = end;
    if (NEXT_URL.test(text) || (endsAtHash && text[end] === "#")) break;
    if (isOneOf("([", text, end)) open++;
    else if (isOneOf(")]", text, end) && --open < 0) break;
  }
  return end;
}
