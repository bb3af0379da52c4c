import { type BuiltInType, findIdentifiers } from "../identifiers/identifiers.js";
import { emailsIn } from "./email-keys.js";
import { readText } from "./read-text.js";
import { unreadable } from "./unreadable.js";
import { urlsIn } from "./url-keys.js";

const IN_MARKUP = { url: urlsIn, email: emailsIn };
/**
 * A short text of ASCII words and sentence marks, such as a subject or an argument's name. No renderer finds a link
 * there.
 */
const PLAIN_WORDS = /^(?:[\w ,!?'\n]|-(?!_)|[.:](?![^ \n])){0,1000}$/;

/**
 * The identifiers that a guard with `only` checks inside a text, each as `type:value`.
 *
 * The gate doesn't know whether the text will be shown as plain text, HTML or Markdown, so URLs and addresses are those
 * of all three. `![](///evil.test/x)` gives `url:evil.test/x`. It throws if a parser that it needs can't be loaded.
 * `withAnchors` also lists each link that has a plain anchor such as `#top`, with that anchor.
 */
export function guardedIdentifiers(text: string, types: readonly BuiltInType[], withAnchors = false): string[] {
  const keys = new Set<string>();
  const isPlain = PLAIN_WORDS.test(text);
  let reading: ReturnType<typeof readText> | undefined;
  for (const type of types) {
    if (type !== "url" && type !== "email") {
      for (const key of findIdentifiers(text, [type])) keys.add(key);
      continue;
    }
    if (isPlain) continue;
    reading ??= readText(text);
    const values = reading.cut ? [unreadable(text)] : IN_MARKUP[type](reading, withAnchors);
    for (const value of values) keys.add(`${type}:${value}`);
  }
  return [...keys];
}
