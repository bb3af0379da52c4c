import { isAscii, isOneOf } from "../text/characters.js";
import { endsHost } from "./suffixes.js";
import { IPV4, mayBeFileName } from "./url.js";

// Shortcuts for the two things that a scan for URLs meets most: a link that is already in its normal form, and a dotted
// name in code. Each gives what the full rules in find-urls.ts would, or nothing if it can't be sure.

export interface ScannedUrl {
  readonly end: number;
  readonly url?: string | undefined;
}

const HOST = String.raw`(?:(?!xn--)[a-z\d][a-z\d-]{0,62}\.){1,8}[a-z]{2,63}`;
/** Characters that the URL parser keeps as they are. A dot is allowed only inside a segment. */
const PATH = String.raw`\/(?:[\w/~+=@-]|(?<!\/)\.|%(?!2E)[\dA-F]{2}){0,2000}`;
const QUERY = String.raw`(?<!\/)\?(?:[\w/~+=@.:-]|&|%[\dA-F]{2}){1,2000}`;
/** What ends any URL, perhaps after the sentence's last mark. */
const END = String.raw`[.,;:!?]?(?:[ \t\r\n"<>]|$)`;
const PLAIN_URL = new RegExp(
  String.raw`${HOST}(?:${PATH}(?:${QUERY})?(?<=[A-Za-z\d/=-])(?=${END}|[)#])|(?=${END}))`,
  "y",
);

/** A host that the URL parser only puts in lower case. */
const PLAIN_HOST = /^(?!www\.)\w{1,63}(?:\.\w{1,63}){1,8}$/i;

const DOT = 0x2e;

/** The URL whose host starts here. */
export function readPlainUrl(text: string, start: number): ScannedUrl | undefined {
  PLAIN_URL.lastIndex = start;
  if (!PLAIN_URL.test(text)) return undefined;
  const end = PLAIN_URL.lastIndex;
  const url = text.slice(start, end);
  if (url.startsWith("www."))
    return /^www\.[^./]+\./.test(url) ? { end, url: withoutLastSlash(url.slice(4)) } : undefined;
  return { end, url: withoutLastSlash(url) };
}

/** A name in the text that has a dot, and no scheme before it. */
export function readPlainName(text: string, start: number, end: number): ScannedUrl | undefined {
  const lastLabel = startOfLabel(text, start, end);
  const ends = endsHost(text, lastLabel, end);
  if (ends === "never") return mayStillBeHost(text, start, lastLabel, end) ? undefined : { end };
  if (ends === "sometimes" || isOneOf("?:", text, end)) return undefined;
  if (isOneOf("/", text, end)) return readPlainUrl(text, start);
  const name = text.slice(start, end);
  if (!PLAIN_HOST.test(name)) return undefined;
  return mayBeFileName(name) ? { end } : { end, url: /[A-Z]/.test(name) ? name.toLowerCase() : name };
}

/** An IP address, a name after `www.`, or `example.com.Then`, where a sentence goes on with no space. */
function mayStillBeHost(text: string, start: number, lastLabel: number, end: number): boolean {
  if (isWOrWide(text.charCodeAt(start)) && isWOrWide(text.charCodeAt(start + 1))) return true;
  if (text.charCodeAt(lastLabel - 2) === DOT) return true;
  const first = text.charCodeAt(lastLabel);
  if (first <= 0x39) return mayBeIpAddress(text.slice(start, end));
  if (first > 0x5a) return false;
  const labelBefore = startOfLabel(text, start, lastLabel - 1);
  if (labelBefore === start) return false;
  return text.charCodeAt(labelBefore) <= 0x39 || endsHost(text, labelBefore, lastLabel - 1) !== "never";
}

/** Invisible characters may stand among its digits. */
function mayBeIpAddress(name: string): boolean {
  return IPV4.test(name) || !isAscii(name);
}

function startOfLabel(text: string, earliest: number, end: number): number {
  let start = end;
  while (start > earliest && text.charCodeAt(start - 1) !== DOT) start--;
  return start;
}

/** Invisible characters may stand between the letters of `www`. */
function isWOrWide(code: number): boolean {
  return (code | 32) === 0x77 || code >= 128;
}

function withoutLastSlash(url: string): string {
  return url.endsWith("/") && !url.includes("?") ? url.slice(0, -1) : url;
}
