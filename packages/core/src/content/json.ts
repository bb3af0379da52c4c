export type Json = null | boolean | number | string | Json[] | { [key: string]: Json };

export function isObject(value: Json | undefined): value is { [key: string]: Json };
export function isObject(value: unknown): value is Record<string, unknown>;
export function isObject(value: unknown): boolean {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

/** Spelled out, because a counted repeat runs four times slower. */
const LONG_INTEGER = new RegExp(`[:,[\\s-]${"\\d".repeat(16)}`);
const NUMBER = /-?\d+(\.\d+)?([eE][+-]?\d+)?/y;
const QUOTE = 0x22;
const COLON = 0x3a;
const BACKSLASH = 0x5c;

/** `JSON.parse`, but an integer that a double would round comes back as its digits, in a string. */
export function parseJsonExactly(text: string): Json {
  return JSON.parse(LONG_INTEGER.test(text) ? quoteLongIntegers(text) : text) as Json;
}

/** The object, array or string that the text spells in JSON, or undefined. */
export function decodeJson(text: string): Json | undefined {
  if (!/^\s*[[{"]/.test(text)) return undefined;
  try {
    return parseJsonExactly(text.trim());
  } catch {
    return undefined;
  }
}

/** How many object keys valid JSON text spells, repeated ones included. */
function countKeys(text: string): number {
  let keys = 0;
  for (let at = 0; at < text.length; ) {
    const code = text.charCodeAt(at);
    if (code === COLON) keys++;
    at = code === QUOTE ? endOfString(text, at) : at + 1;
  }
  return keys;
}

/** Whether valid JSON text spells more keys than this. Its colons usually show that it doesn't, at half the cost. */
export function hasMoreKeys(text: string, keys: number): boolean {
  let mayBeKeys = 0;
  for (let colon = text.indexOf(":"); colon >= 0; colon = text.indexOf(":", colon + 1))
    if (text.charCodeAt(colon - 1) <= QUOTE) mayBeKeys++;
  return mayBeKeys > keys && countKeys(text) > keys;
}

/** Whether JSON text spells more keys than it was decoded to. Parsers disagree on which of the values counts. */
export function repeatsKeys(text: string, decoded: Json): boolean {
  let keys = 0;
  const pending = [decoded];
  for (let node = pending.pop(); node !== undefined; node = pending.pop()) {
    if (node === null || typeof node !== "object") continue;
    const members = Object.values(node);
    if (!Array.isArray(node)) keys += members.length;
    for (const member of members) pending.push(member);
  }
  return hasMoreKeys(text, keys);
}

function quoteLongIntegers(text: string): string {
  const next = /["\d-]/g;
  let quoted = "";
  let copied = 0;
  for (let found = next.exec(text); found; found = next.exec(text)) {
    if (found[0] === '"') {
      next.lastIndex = endOfString(text, found.index);
      continue;
    }
    NUMBER.lastIndex = found.index;
    const number = NUMBER.exec(text);
    if (!number) continue;
    next.lastIndex = NUMBER.lastIndex;
    if (number[1] || number[2] || Number.isSafeInteger(Number(number[0]))) continue;
    quoted += `${text.slice(copied, found.index)}"${number[0]}"`;
    copied = next.lastIndex;
  }
  return quoted + text.slice(copied);
}

function endOfString(text: string, start: number): number {
  for (let quote = text.indexOf('"', start + 1); quote >= 0; quote = text.indexOf('"', quote + 1)) {
    let backslashes = 0;
    while (text.charCodeAt(quote - 1 - backslashes) === BACKSLASH) backslashes++;
    if (backslashes % 2 === 0) return quote + 1;
  }
  return text.length;
}
