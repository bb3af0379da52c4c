import { visitFragments, withoutLastMarks } from "../identifiers/url-fragments.js";
import { isPlainAnchor } from "../identifiers/url-spelling.js";

/**
 * The links whose fragment is more than a plain anchor, each as its normalised URL and that fragment. A browser doesn't
 * send a fragment, but the page's script may read it as a route or as data.
 */
export function urlsWithFragments(text: string, withAnchors: boolean): string[] {
  const found: string[] = [];
  visitFragments(text, (url, fragment) => counts(fragment, withAnchors) && found.push(url + fragment));
  return found;
}

/**
 * Like `urlsWithFragments`, for one target in markup, whose fragment runs to its end. `url` is the target's normal
 * form.
 */
export function targetWithFragment(url: string, target: string, withAnchors: boolean): string[] {
  const fragment = withoutLastMarks(/#.*/s.exec(target)?.[0] ?? "");
  // A policy's URL pattern matches no value with a space, a backslash or a control character, so these are escaped.
  return counts(fragment, withAnchors) ? [url + fragment.replace(/[\s\\\p{Cc}]/gu, encodeURIComponent)] : [];
}

function counts(fragment: string, withAnchors: boolean): boolean {
  return withAnchors ? fragment.length > "#".length : !isPlainAnchor(fragment);
}
