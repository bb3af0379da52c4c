import { fold, isCjkAt, isLetterAt, isOneOf, skipEscape } from "../text/characters.js";
import { normaliseUrl, parseUrl } from "./url.js";

/** Every URL has `//`, a browser's lenient spelling of it, or a dot inside its host. */
const ANCHOR = /\/\/|:(?<=https?:)(?=[/\\]{0,8}[^\s/\\])|\.(?=[\p{L}\p{N}\p{Cf}])/giu;
const ENDS_URL = /[\s\p{Cc}<>"`\\\u2018-\u201f\u2026\u3000-\u303f\uff00-\uff65]/u;
const TRAILING_PUNCTUATION = ".,;:!?'*_~|";

/** Finds the URLs in text, normalised. Each character is passed a fixed number of times. */
export function findUrls(text: string): string[] {
  const found: string[] = [];
  let scanned = 0;
  ANCHOR.lastIndex = 0;
  for (let anchor = ANCHOR.exec(text); anchor; anchor = ANCHOR.exec(text)) {
    const { end, url } = anchor[0] === "." ? readBare(text, anchor.index, scanned) : readSlashed(text, anchor.index);
    if (url !== undefined) found.push(url);
    scanned = Math.max(end, ANCHOR.lastIndex);
    ANCHOR.lastIndex = scanned;
  }
  return found;
}

interface Reading {
  readonly end: number;
  readonly url?: string | undefined;
}

function readSlashed(text: string, anchor: number): Reading {
  let start = text[anchor] === ":" ? anchor + 1 : anchor;
  while (isOneOf("/\\", text, start)) start++;
  const before = text.slice(Math.max(0, anchor - 33), text[anchor] === ":" ? anchor + 1 : anchor);
  const scheme = /https?:$/i.test(before) ? "http:" : (/[a-z][a-z\d]*:$/i.exec(before)?.[0] ?? "");
  // Without a web scheme, more slashes start a local path, and `a//b` is a path too.
  if (scheme !== "http:" && (start > anchor + 2 || (scheme === "" && isLetterAt(text, anchor - 1))))
    return { end: start };
  const hostEnd = endOfAuthority(text, start);
  const host = text.slice(start, hostEnd);
  const spelledOut = scheme !== "" && text.slice(anchor, start).endsWith("//");
  if (host === "" || (!spelledOut && !host.includes("."))) return { end: hostEnd };
  const end = endOfPath(text, hostEnd);
  const written = text.slice(start, end);
  const url = parseUrl(`${scheme}//${written}`);
  // What looks like a link and doesn't parse still has to be accounted for.
  return { end, url: url ? normaliseUrl(url) : spelledOut ? fold(written) : undefined };
}

function readBare(text: string, dot: number, scanned: number): Reading {
  let start = dot;
  while (start > scanned && isHostCharacter(text, start - 1)) start--;
  if (start === dot) while (start > scanned && isCjkAt(text, start - 1)) start--;
  start = Math.min(skipEscape(text, start), dot);
  const inPathOrAddress = isOneOf("/@\\", text, start - 1) && !isBlankAt(text, start - 2);
  let hostEnd = dot;
  while (isHostCharacter(text, hostEnd)) hostEnd++;
  if (inPathOrAddress || isLocalPart(text, hostEnd)) return { end: hostEnd };
  while (isOneOf("._-", text, start)) start++;
  const scannedTo = hostEnd;
  while (hostEnd > start && isOneOf("._-", text, hostEnd - 1)) hostEnd--;
  if (!parseUrl(text.slice(start, hostEnd))) return { end: scannedTo };
  if (text[hostEnd] === "." && text[hostEnd + 1] === "/") hostEnd++;
  const port = /^:\d{1,5}(?!\d)/.exec(text.slice(hostEnd, hostEnd + 7))?.[0] ?? "";
  const end = endOfPath(text, hostEnd + port.length);
  const url = parseUrl(text.slice(start, end)) ?? parseUrl(text.slice(start, hostEnd));
  return { end, url: url && normaliseUrl(url) };
}

function isHostCharacter(text: string, index: number): boolean {
  return isLetterAt(text, index) || isOneOf("._-", text, index);
}

function isBlankAt(text: string, index: number): boolean {
  return (text[index] ?? "").trim() === "";
}

/** Whether the name that ends here is the start of an address, as `ann.co` is of `ann.co+news@example.com`. */
function isLocalPart(text: string, end: number): boolean {
  return isOneOf("@+", text, end) && /^(?:\+[\w.+-]*)?@[\p{L}\p{N}-]+\./u.test(text.slice(end, end + 128));
}

function endOfAuthority(text: string, start: number): number {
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

function endOfPath(text: string, start: number): number {
  if (!isOneOf("/?#", text, start)) return start;
  let open = 0;
  let end = start;
  for (; end < text.length; end++) {
    if (isLetterAt(text, end)) continue;
    if (ENDS_URL.test(text.charAt(end)) || (isCjkAt(text, end) && isLetterAt(text, end - 1))) break;
    if (isOneOf("([{", text, end)) open++;
    else if (isOneOf(")]}", text, end) && --open < 0) break;
  }
  while (end > start && isOneOf(TRAILING_PUNCTUATION, text, end - 1)) end--;
  return end;
}
