import type { Token } from "parse5";
import { parsers } from "../parsers.js";
import type { LinkCollector } from "./collector.js";

export interface Tag {
  /** In lower case, without an XML prefix. */
  readonly name: string;
  readonly attributes: readonly Token.Attribute[];
  readonly start: number;
  readonly end: number;
}

/** Appended to close a tag that the text leaves open, as the page around the text would. */
const CLOSERS = ` "'>`;

/**
 * Every start tag that any HTML parser could see, including those that overlap.
 *
 * Whether `<img>` is a tag depends on what is around it. In a comment it is one to Outlook, in `<noscript>` to a mail
 * client, and in `<style>` only inside SVG. So no tree is built, and the tokenizer starts afresh at each `<`.
 */
export function* startTags(html: string, found: LinkCollector): Generator<Tag> {
  const closed = html + CLOSERS;
  const lastEquals = html.lastIndexOf("=");
  for (const { index: start, 0: opening } of html.matchAll(/<(?:(?:[\w.-]{1,64}:)?(?:style|script)|[a-z])/gi)) {
    // Apart from `<style>` and `<script>`, a tag can hold a link only in an attribute's value, which needs an `=`.
    if (opening.length === 2 && start > lastEquals) continue;
    const { token, length } = readTag(closed.slice(start));
    found.spend(length);
    if (!token) continue;
    const name = token.tagName.slice(token.tagName.indexOf(":") + 1);
    yield { name, attributes: token.attrs, start, end: start + length };
  }
}

function readTag(html: string): { token: Token.TagToken | undefined; length: number } {
  let token: Token.TagToken | undefined;
  const ignore = (): void => {};
  const tokenizer = new (parsers.html().Tokenizer)(
    {},
    {
      onStartTag(first) {
        token = first;
        tokenizer.pause();
      },
      onEndTag: ignore,
      onComment: ignore,
      onDoctype: ignore,
      onCharacter: ignore,
      onNullCharacter: ignore,
      onWhitespaceCharacter: ignore,
      onEof: ignore,
    },
  );
  tokenizer.write(html, true);
  return { token, length: tokenizer.preprocessor.offset + 1 };
}
