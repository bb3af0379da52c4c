import { fold, isAsciiLetterOrDigit, isCjkAt, isLetterAt, isOneOf, skipEscape } from "../text/characters.js";
import { forEachBlock } from "./blocks.js";
import { Found } from "./found.js";

const LOCAL_PUNCTUATION = "._%+-&'’";
const MAX_DOMAIN_LENGTH = 255;
/** An `@` before what may be a domain. */
const AT_SIGN = /@(?=[^.@ \n]+\.)/g;
/** A domain in lower-case ASCII that nothing can continue. */
const PLAIN_DOMAIN = /(?:[a-z\d][a-z\d-]{0,62}\.){1,8}[a-z]{1,63}(?=\.?(?:[^\w.\u0080-\uffff-]|$))/y;

/** Finds each address by growing outward from its `@`, which keeps the scan linear. */
export function scanEmails(text: string, found: Found): void {
  if (text.includes("@")) forEachBlock(text, (block) => scanBlock(block, found));
}

function scanBlock(text: string, found: Found): boolean {
  for (let at = nextAtSign(text, 0); at >= 0 && !found.isFull; at = nextAtSign(text, at + 1)) {
    const address = plainAddressAt(text, at) ?? readAddress(text, at)?.address;
    if (address !== undefined) found.add(address);
  }
  return !found.isFull;
}

export function findEmails(text: string): string[] {
  const found = new Found();
  scanEmails(text, found);
  return found.values;
}

/** The normalised address if the value is one plain address and nothing else. */
export function parseEmail(value: string): string | undefined {
  const at = value.indexOf("@");
  if (at < 0) return undefined;
  const plain = plainAddressAt(value, at);
  if (plain !== undefined) return plain.length === value.length ? plain : undefined;
  const read = readAddress(value, at);
  return read?.start === 0 && read.end === value.length ? read.address : undefined;
}

/** A domain in lower case and punycode. */
export function normaliseDomain(domain: string): string {
  const needsPunycode = domain.length <= MAX_DOMAIN_LENGTH && /[^ -~]/.test(domain);
  return (needsPunycode ? URL.parse(`http://${domain}`)?.hostname : undefined) ?? fold(domain);
}

function nextAtSign(text: string, from: number): number {
  // `indexOf` passes over prose fastest, and the pattern over text that is full of `@`.
  AT_SIGN.lastIndex = text.indexOf("@", from);
  return AT_SIGN.lastIndex >= 0 && AT_SIGN.test(text) ? AT_SIGN.lastIndex - 1 : -1;
}

/** A shortcut for an ordinary address in ASCII. It gives what `readAddress` would, or nothing if it can't be sure. */
function plainAddressAt(text: string, at: number): string | undefined {
  let start = at;
  let hasCapital = false;
  for (; start > 0; start--) {
    const code = text.charCodeAt(start - 1);
    hasCapital ||= code >= 65 && code <= 90;
    if (isAsciiLetterOrDigit(code)) continue;
    const joinsLetters = isOneOf("._+-", text, start - 1) && isAsciiLetterOrDigit(text.charCodeAt(start - 2));
    if (!joinsLetters) break;
  }
  if (start === at || text.charCodeAt(start - 1) >= 128 || isOneOf("._%+-&'\\", text, start - 1)) return undefined;
  PLAIN_DOMAIN.lastIndex = at + 1;
  const address = PLAIN_DOMAIN.test(text) ? text.slice(start, PLAIN_DOMAIN.lastIndex) : undefined;
  return hasCapital ? address?.toLowerCase() : address;
}

function readAddress(text: string, at: number): { start: number; end: number; address: string } | undefined {
  const end = endOfDomain(text, at + 1);
  const domain = text.slice(at + 1, end);
  const lastDot = domain.lastIndexOf(".");
  if (lastDot < 1 || domain.startsWith(".") || /\d/.test(domain.charAt(lastDot + 1))) return undefined;
  let start = startOfLocalPart(text, at);
  // Underscores on both sides are emphasis.
  if (text[end] === "_") while (text[start] === "_") start++;
  return start < at ? { start, end, address: `${fold(text.slice(start, at))}@${normaliseDomain(domain)}` } : undefined;
}

function startOfLocalPart(text: string, at: number): number {
  if (text[at - 1] === '"') return at - (/"[^"]*"$/.exec(text.slice(Math.max(0, at - 66), at))?.[0].length ?? 1);
  let start = at;
  if (isCjkAt(text, at - 1)) while (isCjkAt(text, start - 1)) start--;
  else while (isLocalCharacter(text, start - 1)) start--;
  start = skipEscape(text, start);
  while (start < at && isOneOf(".'’", text, start)) start++;
  return start;
}

function isLocalCharacter(text: string, index: number): boolean {
  if (isLetterAt(text, index)) return true;
  const endsEllipsis = index >= 2 && text.startsWith("...", index - 2);
  return isOneOf(LOCAL_PUNCTUATION, text, index) && !endsEllipsis;
}

function endOfDomain(text: string, start: number): number {
  let end = start;
  for (;;) {
    while (isLetterAt(text, end) || (isOneOf(".-", text, end) && !text.startsWith("..", end))) end++;
    // CJK prose may follow a domain directly. It is a label only if it starts like one and another comes after it.
    let next = end;
    if (isOneOf("@.", text, end - 1)) while (isCjkAt(text, next)) next++;
    if (next === end || text[next] !== "." || !isLetterAt(text, next + 1)) break;
    end = next;
  }
  while (isOneOf(".-", text, end - 1)) end--;
  // In the last label, two hyphens are a dash unless they mark punycode.
  if (!text.slice(start, end).includes("--")) return end;
  const dash = /\.(?!xn--)[a-z]+(--[^.]*)$/i.exec(text.slice(start, end));
  return end - (dash?.[1]?.length ?? 0);
}
