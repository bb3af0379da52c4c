import { mayHoldLink } from "../links/may-hold-link.js";
import { readText } from "../links/read-text.js";
import { unreadable } from "../links/unreadable.js";
import { urlsIn } from "../links/url-keys.js";
import { identifierValue, type Value } from "../origins/values.js";
import { isWeak } from "../origins/weak-origins.js";
import type { Guard } from "../policy/guard.js";
import { hostsOf, withoutPlainNames } from "./plain-names.js";

/**
 * The links in an answer: those that a guard with `only: url` finds, less harmless dotted names such as `user.id` in a
 * code sample. It throws if a parser can't load.
 */
export function answerLinks(text: string, { from }: Guard): Value[] {
  if (!mayHoldLink(text)) return [];
  const reading = readText(text);
  const { targets, unreadables, cut } = reading;
  const hosts = hostsOf(targets.map(({ url }) => url));
  // The names are blanked only for the scan of plain text. HTML and Markdown were read whole, so no link there is
  // hidden.
  const texts = new Set(cut ? [] : [...reading.texts].map((each) => withoutPlainNames(each, hosts)));
  // A weak origin may lead to an attacker's page, whose script can read an anchor.
  const urls = cut ? [unreadable(text)] : urlsIn({ texts, targets, unreadables, cut }, from.some(isWeak));
  return [...new Set(urls)].map((url) => identifierValue(`url:${url}`));
}
