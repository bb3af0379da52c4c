import { parseAddressList } from "../identifiers/address-list.js";
import { findEmails, parseEmail } from "../identifiers/email.js";
import { unescapePercents } from "../text/escapes.js";
import { unescapeMarkup } from "../text/markup.js";
import type { TextLinks } from "./read-text.js";
import { schemeOf } from "./target-url.js";
import { unreadable } from "./unreadable.js";

/** The normalised addresses that a reader would see, or that a `mailto:` link would write to. */
export function emailsIn({ texts, targets }: TextLinks): string[] {
  const shown = [...texts].flatMap((text) => [...new Set([text, unescapeMarkup(text)])].flatMap(findEmails));
  return shown.concat(targets.flatMap(({ url }) => (schemeOf(url) === "mailto" ? recipientsOf(url) : [])));
}

function recipientsOf(mailto: string): string[] {
  const [to = "", ...fields] = mailto.slice("mailto:".length).split(/[?&]/).map(unescapePercents);
  const lists = [to, ...fields.map((field) => /^(?:to|cc|bcc)=(.*)/is.exec(field)?.[1] ?? "")];
  // With no `@` it is a template's placeholder, such as `mailto:{email}`.
  return lists.filter((list) => list.includes("@")).flatMap(addressesOf);
}

function addressesOf(list: string): readonly string[] {
  const plain = list.split(/[,;]/).flatMap((item) => (item.trim() === "" ? [] : [parseEmail(item.trim())]));
  return plain.every((address) => address !== undefined)
    ? plain
    : (parseAddressList(list)?.addresses ?? [unreadable(list)]);
}
