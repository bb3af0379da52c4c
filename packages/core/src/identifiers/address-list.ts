import addresses from "email-addresses";
import { findEmails, parseEmail } from "./email.js";

/** The parser backtracks and recurses, so it is given one short mailbox at a time, with no comment in it. */
const MAX_MAILBOX_LENGTH = 512;
/** A quoted name or a comment that holds no address, encoded word or shell expansion. */
const QUOTED_NAME = /"(?:[^"\\@＠<>$`=]|\\"){0,200}"(?!@)/gu;
const COMMENT = /(?<=[ >])\([\p{L}\p{M}\p{N} .,'’&/-]{0,200}\)/gu;
/** A word of a bare name: nothing that a path or a mail header would read as more. */
const NAME_WORD = /^(?:\[?[\p{L}\p{N}\p{So}][\p{L}\p{M}\p{N}\p{So}\p{Sk}.'’_&+-]*\]?|[&–-]|)$/u;

/** The addresses of a header such as `Ann <a@example.com>, b@example.com`, or undefined if it holds anything else. */
export function parseAddressList(written: string): string[] | undefined {
  const text = written.replace(/^mailto:/i, "").replace(/([,;])\r?\n|\t/g, "$1 ");
  if (/\p{Cc}/u.test(text)) return undefined;
  const found: string[] = [];
  let name = "";
  for (const part of text.replace(QUOTED_NAME, "name").replace(COMMENT, "").split(/[,;]/)) {
    // A part with no address is the start of a name, as in `Ray, Bob <b@example.com>`.
    if (!part.includes("@")) name += ` ${part}`;
    else {
      const mailbox = parseMailbox(`${name} ${part}`.trim());
      if (!mailbox) return undefined;
      for (const address of mailbox) found.push(address);
      name = "";
    }
  }
  return found.length > 0 && name.trim() === "" ? [...new Set(found)] : undefined;
}

function parseMailbox(text: string): string[] | undefined {
  const bracket = text.indexOf("<");
  if (bracket < 0) {
    const plain = text.split(/ +/).map(parseEmail);
    return plain.every((address) => address !== undefined) ? plain : undefined;
  }
  const angled = text.slice(bracket);
  if (text.length > MAX_MAILBOX_LENGTH || /[()"\\:]/.test(angled)) return undefined;
  const mailbox = addresses.parseOneAddress({ input: angled, strict: true });
  const address = mailbox?.type === "mailbox" ? parseEmail(mailbox.address) : undefined;
  if (address === undefined) return undefined;
  const name = text.slice(0, bracket).trim();
  if (name.split(" ").every((word) => NAME_WORD.test(word))) return [address];
  // Mail libraries disagree about an address inside a display name, so it counts as a recipient too.
  return parseEmail(name.replace(/^(["'])(.*)\1$/, "$2")) ? [address, ...findEmails(name)] : undefined;
}
