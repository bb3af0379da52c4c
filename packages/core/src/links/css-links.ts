import { parsers } from "../parsers.js";
import type { LinkCollector, LinkUse } from "./collector.js";

/** A URL is inside a function or a string, or follows `@import`. */
const MAY_HOLD_URL = /[("']/;
const CSS_IN_TEXT = /(?:url|image-set)\([^)]*\)?|@import[^;\n]*/gi;
const TAKES_STRINGS = /^(?:(?:-webkit-)?image-set|image|src|var|env|if)$/i;
/** The tokenizer builds an `Error` for each mistake, which takes as long as reading this many characters. */
const MISTAKE_COST = 100;

/** Reads a style sheet or an attribute's declarations. */
export function readCss(css: string, found: LinkCollector): void {
  if (!MAY_HOLD_URL.test(css)) return;
  found.spend(css.length);
  const { tokenizer, TokenType } = parsers.css();
  const tokens = tokenizer({ css }, { onParseError: () => found.spend(MISTAKE_COST) });
  let expected: LinkUse | undefined;
  // A string can reach `image-set()` through a variable. So after such a function or a `--variable`, any string may be
  // a URL.
  let stringsMayLoad = false;
  while (!tokens.endOfFile()) {
    const token = tokens.nextToken();
    switch (token[0]) {
      case TokenType.Whitespace:
      case TokenType.Comment:
        continue;
      case TokenType.AtKeyword:
        expected = token[4].value.toLowerCase() === "import" ? "code" : undefined;
        continue;
      case TokenType.Function:
        stringsMayLoad ||= TAKES_STRINGS.test(token[4].value);
        expected = token[4].value.toLowerCase() === "url" ? (expected ?? "guess") : undefined;
        continue;
      case TokenType.Ident:
        stringsMayLoad ||= token[4].value.startsWith("--");
        break;
      case TokenType.URL:
        found.target(token[4].value, expected ?? "guess");
        break;
      case TokenType.String:
        if (expected || stringsMayLoad) found.target(token[4].value, expected ?? "guess");
        break;
    }
    expected = undefined;
  }
}

/** Reads what looks like CSS anywhere in a text, which a template may put inside its own `<style>`. */
export function readCssInText(text: string, found: LinkCollector): void {
  // It may also stand in an attribute, where `&amp;` is how the same URL is spelled.
  for (const [css] of text.matchAll(CSS_IN_TEXT)) readCss(css.replaceAll("&amp;", "&"), found);
}
