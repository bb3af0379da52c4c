import { fold, isAsciiLetter, isCjkAt, isLetterAt, isOneOf, skipEscape } from "../text/characters.js";
import { unescapeMarkup } from "../text/markup.js";
import { forEachBlock } from "./blocks.js";
import { Found } from "./found.js";
import { readPlainName, readPlainUrl, type ScannedUrl } from "./plain-urls.js";
import { mayBeFileName, normaliseUrl, parseUrl } from "./url.js";
import { Anchors } from "./url-anchors.js";
import { endOfAuthority, endOfFragment, endOfHost, endOfPath, isHostMarkAt, startOfHost } from "./url-bounds.js";

/** In the target of a Markdown or HTML link, a client follows what prose would never link. */
const LINK_TARGET = /(?:\]\(<?|(?:href|src)=["']?)(?:https?:)?$/i;
const MAX_HOST_LENGTH = 1024;

/** Finds the URLs in text, normalised. Each character is passed a fixed number of times. */
export function scanUrls(written: string, found: Found): void {
  forEachBlock(written, (block) => {
    visitUrls(unescapeMarkup(block), (url) => found.add(url), found);
    return !found.isFull;
  });
}

export function findUrls(written: string): string[] {
  const found = new Found();
  scanUrls(written, found);
  return found.values;
}

/**
 * Visits each URL in text whose escapes are already undone. `anchor` is its first `//` or dot, `end` its end, and
 * `queryEnd` where its fragment would start. It stops early if `until` is full.
 */
export function visitUrls(
  text: string,
  visit: (url: string, anchor: number, end: number, queryEnd: number) => void,
  until?: Found,
): void {
  const anchors = new Anchors(text);
  let scanned = 0;
  for (let anchor = anchors.next(0); anchor >= 0 && !until?.isFull; anchor = anchors.next(scanned)) {
    const { end, url } = read(text, anchor, scanned);
    scanned = Math.max(url === undefined ? end : endOfFragment(text, end), anchor + 1);
    if (url !== undefined) visit(url, anchor, scanned, end);
  }
}

function read(text: string, anchor: number, scanned: number): ScannedUrl {
  if (text[anchor] === ".") return readBare(text, anchor, scanned);
  const isPort = text[anchor] === ":" && isOneOf("tT", text, anchor - 1);
  const isWebScheme = text.startsWith("://", anchor) && isOneOf("psPS", text, anchor - 1);
  const plain = isWebScheme ? readPlainUrl(text, anchor + "://".length) : undefined;
  if (!isPort) return plain ?? readSlashed(text, anchor);
  return anchor > scanned ? readBare(text, anchor - 1, scanned) : { end: anchor };
}

function readSlashed(text: string, anchor: number): ScannedUrl {
  let start = text[anchor] === ":" ? anchor + 1 : anchor;
  while (isOneOf("/\\", text, start)) start++;
  const before = text.slice(Math.max(0, anchor - 33), text[anchor] === ":" ? anchor + 1 : anchor);
  const scheme = /https?:$/i.test(before) ? "http:" : (/[a-z][a-z\d]*:$/i.exec(before)?.[0] ?? "");
  const usual = scheme === "http:" && text.startsWith("//", start - 2);
  const inLink = !usual && LINK_TARGET.test(before);
  // Without a web scheme, more slashes start a local path, and `a//b` is a path too.
  if (scheme !== "http:" && !inLink && (start > anchor + 2 || (scheme === "" && isLetterAt(text, anchor - 1))))
    return { end: start };
  const hostEnd = endOfAuthority(text, start);
  const host = text.slice(start, hostEnd);
  const spelledOut = inLink || (scheme !== "" && text.slice(anchor, start).endsWith("//"));
  if (host === "" || (!spelledOut && !host.includes("."))) return { end: hostEnd };
  const end = endOfPath(text, hostEnd, characterBeforeScheme(before));
  const written = text.slice(start, end);
  const url = parseUrl(`${scheme}//${written}`);
  // What looks like a link and doesn't parse still has to be accounted for.
  return { end, url: url ? normaliseUrl(url) : spelledOut ? fold(written) : undefined };
}

function characterBeforeScheme(before: string): string {
  let end = before.length - 1;
  if (before[end] === ":") for (end--; isAsciiLetter(before.charCodeAt(end)); ) end--;
  return before.charAt(end);
}

function readBare(text: string, dot: number, scanned: number): ScannedUrl {
  let start = startOfHost(text, dot, scanned);
  if (start === dot) while (start > scanned && isCjkAt(text, start - 1)) start--;
  start = Math.min(skipEscape(text, start), dot);
  const end = endOfHost(text, dot);
  const inPathOrAddress = isOneOf("/@\\", text, start - 1) && !isBlankAt(text, start - 2);
  if (inPathOrAddress || isLocalPart(text, end)) return { end };
  const isPlain =
    start < dot &&
    end - start <= MAX_HOST_LENGTH &&
    isOneOf(".", text, dot) &&
    !isHostMarkAt(text, start) &&
    !isHostMarkAt(text, end - 1);
  return (isPlain ? readPlainName(text, start, end) : undefined) ?? readName(text, start, end);
}

/** Reads what may be a host with its port and path. If it is none, the scan goes on at `scannedTo`. */
function readName(text: string, from: number, scannedTo: number): ScannedUrl {
  const opener = text.charAt(text[from] === "_" ? from : from - 1);
  let start = from;
  let hostEnd = scannedTo;
  while (isHostMarkAt(text, start)) start++;
  while (hostEnd > start && isHostMarkAt(text, hostEnd - 1)) hostEnd--;
  if (hostEnd - start > MAX_HOST_LENGTH) return { end: scannedTo };
  const host = text.slice(start, hostEnd);
  const port = /^(?::\d{1,5}(?!\d)|\.(?=\/))/.exec(text.slice(hostEnd, hostEnd + 7))?.[0] ?? "";
  if (port === "" && !host.includes(".")) return { end: scannedTo };
  const origin = parseUrl(host + port) ?? (port === "" ? undefined : parseUrl(host));
  if (!origin) {
    // The sentence may go on with no space, after a full stop or a dash.
    const shorter = host.replace(/(?:\.\p{Lu}\p{Ll}*|--\p{L}+|\.\.\.\p{L}+)$/u, "");
    const url = shorter === host || mayBeFileName(shorter) ? undefined : parseUrl(shorter);
    return { end: scannedTo, url: url && normaliseUrl(url) };
  }
  const end = endOfPath(text, hostEnd + port.length, opener);
  const link = text.slice(start, end);
  // `main.py:12` is a line of a file.
  if (end === hostEnd + port.length && mayBeFileName(host)) return { end };
  return { end, url: normaliseUrl((link === host ? undefined : parseUrl(link)) ?? origin) };
}

function isBlankAt(text: string, index: number): boolean {
  return (text[index] ?? "").trim() === "";
}

/** Whether the name that ends here is the start of an address, as `ann.co` is of `ann.co+news@example.com`. */
function isLocalPart(text: string, end: number): boolean {
  return isOneOf("@+", text, end) && /^(?:\+[\w.+-]*)?@[\p{L}\p{N}-]+\./u.test(text.slice(end, end + 128));
}
