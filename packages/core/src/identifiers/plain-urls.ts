import { isAsciiLetterOrDigit, isOneOf } from "../text/characters.js";
import { endsHost } from "./suffixes.js";
import { mayBeFileName } from "./url.js";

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

const NO_NAME = String.raw`[^\w.\u0080-\uffff-]`;
/**
 * A name that starts with `www.` is a host whatever it ends in. Underscores, a port or a leftover `\n` may stand before
 * it.
 */
const FIRST_LABEL = String.raw`(?:^|${NO_NAME})(?!_+\.|(?<=\\)\w_*\.|(?<=:)\d)\w+(?<!www)`;
/** From its first dot before a letter, the rest of a name such as `this._items.length`. */
const DOTTED_NAME = new RegExp(
  String.raw`(?<=${FIRST_LABEL}(?:\._\w*){0,4})(?:\.[a-z_]\w*){1,8}(?<!_)(?=${NO_NAME}|$)`,
  "iy",
);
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

/** The name whose first dot is here, if it is no host's, or starts a plain URL. */
export function readDottedName(text: string, dot: number, scanned: number): ScannedUrl | undefined {
  DOTTED_NAME.lastIndex = dot;
  if (!DOTTED_NAME.test(text)) return undefined;
  const end = DOTTED_NAME.lastIndex;
  let lastDot = end - 1;
  while (text.charCodeAt(lastDot) !== DOT) lastDot--;
  const label = text.slice(lastDot + 1, end);
  const ends = endsHost(label);
  if (ends === "always") return readPlainHost(text, dot, end, scanned);
  // In `example.com.Then`, a sentence may go on with no space.
  const mayFollowHost =
    lastDot > dot && isCapital(label.charCodeAt(0)) && endsHost(labelBefore(text, lastDot)) !== "never";
  return ends === "never" && !mayFollowHost ? { end } : undefined;
}

function labelBefore(text: string, dot: number): string {
  return text.slice(text.lastIndexOf(".", dot - 1) + 1, dot);
}

function readPlainHost(text: string, dot: number, end: number, scanned: number): ScannedUrl | undefined {
  let start = dot;
  while (start > scanned && isWordCharacter(text.charCodeAt(start - 1))) start--;
  if (start === dot || end - start > 255 || isOneOf("./@\\", text, start - 1) || isOneOf("?:@+", text, end))
    return undefined;
  if (text[end] === "/") return readPlainUrl(text, start);
  while (text[start] === "_") start++;
  const host = text.slice(start, end);
  return mayBeFileName(host) ? { end } : { end, url: host.toLowerCase() };
}

function isCapital(code: number): boolean {
  return code >= 65 && code <= 90;
}

function isWordCharacter(code: number): boolean {
  return isAsciiLetterOrDigit(code) || code === 0x5f;
}

function withoutLastSlash(url: string): string {
  return url.endsWith("/") && !url.includes("?") ? url.slice(0, -1) : url;
}
