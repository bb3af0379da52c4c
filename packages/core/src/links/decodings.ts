import { visitUrls } from "../identifiers/find-urls.js";
import { parsers } from "../parsers.js";
import { unescapePercents } from "../text/escapes.js";
import { unescapeMarkup } from "../text/markup.js";

const ENTITY = /&(?:#|[a-z][a-z\d]{1,31};)/i;
const PERCENT_ESCAPE = /%[\da-f]{2}/i;
const JSON_ESCAPE = /\\(?:["\\/bfnrt]|u[\da-fA-F]{4})/g;

/** The text as it reads once its entities are shown. `?a=1&copy=2` is left alone, as it is in an attribute. */
export function withoutEntities(text: string): string {
  return ENTITY.test(text) ? parsers.entities().decodeHTMLAttribute(text) : text;
}

/** The text with its percent-escapes undone, except inside URLs, where they are part of a path or a query. */
export function withoutPercentEscapes(written: string): string {
  if (!PERCENT_ESCAPE.test(written)) return written;
  const text = unescapeMarkup(written);
  let decoded = "";
  let copied = 0;
  visitUrls(text, (_url, anchor, end) => {
    const before = text.slice(copied, anchor);
    // In `https%3A%2F%2Fexample.com`, the scan takes `2Fexample.com` for a host.
    if (text[anchor] === "." && /%[\w-]*$/.test(before.slice(-128))) return;
    decoded += unescapePercents(before) + text.slice(anchor, end);
    copied = end;
  });
  return decoded + unescapePercents(text.slice(copied));
}

/**
 * The values of the JSON strings in a text that have escapes. Each stretch between two quotes is tried, since a stray
 * quote in the prose around JSON would swap what is inside and outside a string.
 */
export function* jsonStrings(text: string): Generator<string> {
  if (!text.includes("\\")) return;
  let start = -1;
  for (const { index, 0: mark } of text.matchAll(/\\.|"/g)) {
    if (mark !== '"') continue;
    const inside = start < 0 ? "" : text.slice(start, index);
    start = index + 1;
    if (!inside.includes("\\") || inside.replace(JSON_ESCAPE, "").includes("\\")) continue;
    yield inside.replace(JSON_ESCAPE, (escaped) => JSON.parse(`"${escaped}"`));
  }
}
