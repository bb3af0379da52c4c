import addresses from "email-addresses";
import type { Scalar } from "../content/fields.js";
import { findEmails, parseEmail } from "../identifiers/email.js";
import { parseIdentifier } from "../identifiers/identifiers.js";
import { parseNumber } from "../text/numbers.js";

/** One thing that needs an origin. */
export interface Value {
  /** As written, for `allow`. */
  readonly text: string;
  /** An identifier's `type:value`, or `number:value`. Without it, the value is compared as text. */
  readonly key?: string | undefined;
  readonly isBoolean?: boolean;
}

/** A person's name, and nothing that a shell, a path or a mail header would read as more. */
const DISPLAY_NAME = /^(?:[\p{L}\p{N}][\p{L}\p{M}\p{N}.'’_-]*,?(?: +|$)|[&-] )*$/u;
const MAX_LIST_LENGTH = 16_384;

/** Splits an argument into the values that pass or fail alone. */
export function parseValues(scalar: Scalar): Value[] {
  if (typeof scalar === "boolean") return [{ text: String(scalar), isBoolean: true }];
  const text = String(scalar).trim();
  const number = parseNumber(text);
  if (number !== undefined) return [{ text, key: `number:${number}` }];
  const key = parseIdentifier(text);
  if (key !== undefined) return [{ text, key }];
  const list = text.includes("@") ? parseAddressList(text) : undefined;
  return list?.map((address) => ({ text: address, key: `email:${address}` })) ?? [{ text }];
}

export function identifierValue(identifier: string): Value {
  return { text: identifier.slice(identifier.indexOf(":") + 1), key: identifier };
}

function parseAddressList(text: string): string[] | undefined {
  if (/\p{Cc}/u.test(text.replaceAll("\t", " "))) return undefined;
  const plain = text.replace(/^mailto:/i, "").split(/[,; \t]+/);
  const parsed = plain.filter(Boolean).map(parseEmail);
  if (parsed.every((address) => address !== undefined)) return parsed;

  // The parser backtracks on comments, which no agent needs, and it recurses.
  const unquoted = text.replace(/"[^"]*"/g, "");
  if (text.length > MAX_LIST_LENGTH || /[()\\]/.test(unquoted) || text.includes("\\")) return undefined;
  const input = text.replaceAll(";", ",").replace(/,\s*$/, "");
  const found = new Set<string>();
  for (const mailbox of addresses.parseAddressList({ input, commaInDisplayName: true }) ?? []) {
    if (mailbox.type !== "mailbox") return undefined;
    const address = parseEmail(mailbox.address);
    const name = mailbox.name ?? "";
    const plainName = name.replace(/ \(([^()]*)\)$/, " $1");
    if (address === undefined || !(DISPLAY_NAME.test(plainName) || parseEmail(name))) return undefined;
    found.add(address);
  }
  if (found.size === 0) return undefined;
  // Mail libraries disagree about an address inside a display name, so it counts as a recipient too.
  return [...new Set([...found, ...findEmails(text)])];
}
