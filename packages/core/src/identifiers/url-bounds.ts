import { isCjkAt, isLetterAt, isOneOf } from "../text/characters.js";

const ENDS_URL = /[\s\p{Cc}#<>"`\\«»\u2014\u2018-\u201f\u2026\u3000-\u303f\uff00-\uff65]/u;
const TRAILING_PUNCTUATION = ".,;:!?'*~|\u200b\u200e\u200f\u202c\u2069";
const NEXT_URL = /[,;|]https?:\/\//iy;
const FRAGMENT = /#[\w./=&%-]*/y;
const IN_ASCII_HOST = Uint8Array.from({ length: 128 }, (_, code) => Number(/[\w.-]/.test(String.fromCharCode(code))));

export function isHostCharacter(text: string, index: number): boolean {
  return isLetterAt(text, index) || isHostMarkAt(text, index);
}

/** Where the run of such characters that reaches back from `end` starts, but not before `earliest`. */
export function startOfHost(text: string, end: number, earliest: number): number {
  let start = end;
  while (start > earliest && isHostCode(text.charCodeAt(start - 1), text, start - 1)) start--;
  return start;
}

export function endOfHost(text: string, start: number): number {
  let end = start;
  while (end < text.length && isHostCode(text.charCodeAt(end), text, end)) end++;
  return end;
}

function isHostCode(code: number, text: string, index: number): boolean {
  return code < 128 ? IN_ASCII_HOST[code] === 1 : isLetterAt(text, index);
}

/** A dot, a hyphen or an underscore. */
export function isHostMarkAt(text: string, index: number): boolean {
  const code = index >= 0 && index < text.length ? text.charCodeAt(index) : 0;
  return code === 0x2e || code === 0x2d || code === 0x5f;
}

/** Where the credentials, host and port that begin at `start` end. */
export function endOfAuthority(text: string, start: number): number {
  const ahead = text.slice(start, start + 512);
  // Whatever precedes an `@` is credentials, and the real host follows it.
  let end = start + (/^(?:[^\s/\\?#<>"]*@)?(?:\[[\da-f:.]+\])?/i.exec(ahead)?.[0].length ?? 0);
  for (;;) {
    while (isHostCharacter(text, end) || isOneOf("%:", text, end)) end++;
    // CJK prose may follow a host directly. It belongs to the host only if more labels come after it.
    let next = end;
    while (isCjkAt(text, next)) next++;
    if (next === end ? !isOneOf("。．｡", text, end) : !isOneOf(".。．｡", text, next)) break;
    if (!isLetterAt(text, next + 1)) break;
    end = next + 1;
  }
  while (end > start && isOneOf("._-:", text, end - 1) && text[end] !== "/") end--;
  return end;
}

/** Where the path and query end. `opener`, the character before the URL, tells markup from the URL's own marks. */
export function endOfPath(text: string, start: number, opener: string): number {
  if (!isOneOf("/?", text, start)) return start;
  let open = 0;
  let end = start;
  for (; end < text.length; end++) {
    if (isLetterAt(text, end) || text[end] === "/") continue;
    if (ENDS_URL.test(text.charAt(end)) || (isCjkAt(text, end) && isLetterAt(text, end - 1))) break;
    NEXT_URL.lastIndex = end;
    // A bar ends a table's cell, and starts the label of a Slack link.
    if (NEXT_URL.test(text) || (text[end] === "|" && (opener === "<" || opener === "|"))) break;
    if (isOneOf("([{", text, end)) open++;
    else if (isOneOf(")]}", text, end) && --open < 0) break;
  }
  if (text[end] === "#") return end;
  const trailing = TRAILING_PUNCTUATION + (opener === "_" ? "_" : "");
  while (end > start && isOneOf(trailing, text, end - 1)) end--;
  return end;
}

/** Steps over a fragment's own name only, since another link may hide behind it. */
export function endOfFragment(text: string, start: number): number {
  if (text[start] !== "#") return start;
  FRAGMENT.lastIndex = start;
  return FRAGMENT.test(text) ? FRAGMENT.lastIndex : start;
}
