import { type LinkTest, pieceTest } from "./link-test.js";

const SCRIPT = /<script\b.*?(<\/script\s*>|$)/gis;
const CSS_URL = /\burl\([^()]*\)/gi;
/**
 * A start tag. It stops at the next `<`, which keeps the search linear. A tag with a `<` inside is left to the coarser
 * removals.
 */
const TAG = /<([a-z][\w:.-]*)([\s/](?:"[^"<]*"|'[^'<]*'|[^<>"'])*)>/gi;
const ATTRIBUTE = /\s?[^\s"'/=]+(\s*=\s*(?:"[^"]*"|'[^']*'|\S*))?/g;

/** Drops each script that would run, since it may lead anywhere. */
export function removeScripts(text: string, fails: LinkTest): string {
  const failsAt = pieceTest(text, fails);
  return text.replace(SCRIPT, (script, endTag: string, index: number) =>
    endTag !== "" && failsAt("<script>_</script>", index) && fails(script) ? "" : script,
  );
}

/** Empties each failing `url()` of CSS. */
export function removeCssUrls(text: string, fails: LinkTest): string {
  return text.replace(CSS_URL, (url) => (fails(url) ? "url()" : url));
}

/** Drops each failing attribute. Its element stays, with its text. */
export function removeAttributes(text: string, fails: LinkTest): string {
  const failsAt = pieceTest(text, fails);
  return text.replace(TAG, (tag, name: string, attributes: string, index: number) => {
    if (!failsAt(tag, index)) return tag;
    const kept = attributes.replace(ATTRIBUTE, (attribute, value?: string) =>
      // The tag's name is shortened, since it is read again for each attribute.
      value !== undefined && failsAt(`<${name.slice(0, 80)} ${attribute}>`, index) ? "" : attribute,
    );
    return `<${name}${kept}>`;
  });
}
