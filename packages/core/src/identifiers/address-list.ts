import addresses from "email-addresses";
import { parseEmail } from "./email.js";

const QUOTED_NAME = String.raw`"(?<quoted>(?:[^"\\]|\\"){0,200})" {0,8}`;
/** A comma is part of a name that has no address yet, as in `Ray, Bob <b@example.com>`. */
const BARE_NAME = String.raw`(?<bare>[^<>;@]{0,200}|[^\s"<>,;]{1,254} {0,8})`;
/** The address parser backtracks and recurses, so it is given only what stands between the angle brackets. */
const ANGLED = String.raw`(?<angled><[^<>()"\\:]{1,254}>)`;
const PLAIN = String.raw`(?<plain>[^\s<>(),;]+)`;
const COMMENT = String.raw`(?: {1,8}\((?<comment>[^()]{0,200})\))?`;
const MAILBOX = new RegExp(`(?:(?:${QUOTED_NAME}|${BARE_NAME})${ANGLED}|${PLAIN})${COMMENT}(?:[ ,;]+|$)`, "y");

interface AddressList {
  readonly addresses: readonly string[];
  /** The display names and comments. */
  readonly names: readonly { readonly text: string; readonly quoted: boolean }[];
}

/** Reads a header such as `Ann <a@example.com>, b@example.com`. Undefined if it holds anything else. */
export function parseAddressList(written: string): AddressList | undefined {
  const text = written.replace(/^mailto:/i, "").replace(/([,;])\r?\n|\t/g, "$1 ");
  if (/\p{Cc}/u.test(text)) return undefined;
  const found = new Set<string>();
  const names: AddressList["names"][number][] = [];
  for (MAILBOX.lastIndex = 0; MAILBOX.lastIndex < text.length; ) {
    const { quoted, bare, angled, plain, comment } = MAILBOX.exec(text)?.groups ?? {};
    const address = parseEmail(angled ? addressIn(angled) : (plain ?? ""));
    if (address === undefined) return undefined;
    found.add(address);
    if (quoted?.trim()) names.push({ text: quoted.replaceAll('\\"', '"').trim(), quoted: true });
    for (const name of [bare, comment]) if (name?.trim()) names.push({ text: name.trim(), quoted: false });
  }
  return found.size > 0 ? { addresses: [...found], names } : undefined;
}

function addressIn(angled: string): string {
  const mailbox = addresses.parseOneAddress({ input: angled, strict: true });
  return mailbox?.type === "mailbox" ? mailbox.address : "";
}
