import { visitUrls } from "../identifiers/find-urls.js";
import { isPlainAnchor } from "../identifiers/url-spelling.js";
import { unescapeMarkup } from "../text/markup.js";
import type { Reading } from "./read-text.js";

/** Up to the marks that end a link in prose or markup. Another `#` ends it too, which keeps the search linear. */
const FRAGMENT = /#[^\s#<>"'`|\\()[\]«»\u2014-\u2026\p{sc=Han}\u3000-\u30ff\uff00-\uffef]*/uy;

/**
 * The links whose fragment is more than a plain anchor, each as its normalised URL and that fragment. A browser doesn't
 * send a fragment, but the page's script may read it as a route or as data.
 */
export function urlsWithFragments({ texts, targets }: Reading): string[] {
  const found: string[] = [];
  for (const written of [...texts, ...targets.map(({ url }) => url)]) {
    if (!written.includes("#")) continue;
    const text = unescapeMarkup(written);
    visitUrls(text, (url, _anchor, _end, queryEnd) => {
      FRAGMENT.lastIndex = queryEnd;
      const fragment = FRAGMENT.exec(text)?.[0].replace(/[.,;:!?*~]{1,8}$/, "");
      if (fragment && !isPlainAnchor(fragment)) found.push(url + fragment);
    });
  }
  return found;
}
