import { findUrls } from "../identifiers/find-urls.js";
import { isLetterAt, isOneOf } from "../text/characters.js";
import { unescapePercents } from "../text/escapes.js";
import { unescapeMarkup } from "../text/markup.js";
import { withoutEntities } from "./decodings.js";

const NAME = /[\p{L}\p{N}\p{M}\p{Cf}_.-]+/gu;
const WIDE_DOTS = "。．｡";

/**
 * The hosts that a client links when it stops at an escape instead of undoing it. To a browser,
 * `https://evil.test&#46;example.com` is under example.com. In a plain-text mail, the link ends after `evil.test`.
 */
export function cutHosts(text: string): string[] {
  if (!/[&%\\。．｡]|[.-]_/.test(text)) return [];
  const found: string[] = [];
  for (const { index, 0: name } of text.matchAll(NAME)) {
    const end = index + name.length;
    // Markdown takes the underscores of `evil.test._a_.example.com` for emphasis, and ends the link there.
    const emphasis = name.search(/[.-]_/);
    if (emphasis > 0 && /_[.-]/.test(name.slice(emphasis + 2)) && !inPath(text, index))
      found.push(...findUrls(name.slice(0, emphasis)));
    if (!isOneOf(`&%\\${WIDE_DOTS}`, text, end)) continue;
    const afterSlashes = index >= 2 && text.startsWith("//", index - 2);
    if (!afterSlashes && (!name.includes(".") || inPath(text, index))) continue;
    // Some Markdown dialects escape every dot, and no client links the `https://docs` of `https://docs\.example\.com`.
    if (text[end] === "\\" && !name.includes(".")) continue;
    if (hostGoesOn(text.slice(end, end + 48))) found.push(...findUrls(afterSlashes ? `http://${name}` : name));
  }
  return found;
}

/** Whether the name that starts here is a part of a path or an address. */
function inPath(text: string, index: number): boolean {
  return isOneOf("/@\\", text, index - 1) && !isOneOf("/", text, index - 2);
}

function hostGoesOn(written: string): boolean {
  const next = unescapePercents(unescapeMarkup(withoutEntities(written)));
  return isLetterAt(next, isOneOf(`._-${WIDE_DOTS}`, next, 0) ? 1 : 0);
}
