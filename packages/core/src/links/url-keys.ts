import { findUrls } from "../identifiers/find-urls.js";
import { normaliseUrl, parseUrl } from "../identifiers/url.js";
import { unescapePercents } from "../text/escapes.js";
import { cutHosts } from "./cut-hosts.js";
import { targetWithFragment, urlsWithFragments } from "./fragments.js";
import type { TextLinks } from "./read-text.js";
import { isRelative, parseTarget, schemeOf } from "./target-url.js";
import { unreadable } from "./unreadable.js";

/** After these a browser finds a host however many slashes follow. */
const WEB_SCHEME = /^(?:https?|wss?|ftp|)$/;
/** These run a script, or wrap another URL. */
const ACTIVE_SCHEME = /^(?:javascript|vbscript|blob|filesystem|view-source|jar|mhtml|intent)$/;
/** These contact no site. One letter is a Windows drive. */
const LOCAL_SCHEME = /^(?:mailto|tel|sms|cid|about|[a-z])$/;
/** `main.py:12` is a line of a file, and `std::move(a)` is code. A host with a port is found in the plain text. */
const NO_SCHEME = /^[\w.-]+:(?:\d+(?:$|[/:#-])|:[\w:(),&*]+$)/;
/** The names of XML namespaces and document types look like URLs, but hold nothing that the writer chose. */
const STANDARD_NAME =
  /https?:\/\/(?:www\.w3\.org\/(?:2000\/svg|1999\/(?:xhtml|xlink)|1998\/Math\/MathML|2001\/XMLSchema(?:-instance)?|TR\/(?:REC-html40|html4\/(?:strict|loose)\.dtd|xhtml1\/DTD\/xhtml1-(?:strict|transitional)\.dtd)|Graphics\/SVG\/1\.1\/DTD\/svg11\.dtd)|schemas\.microsoft\.com\/office\/2004\/12\/omml)(?:\\*["']|%2[27]|&quot;)/g;
/** GitHub's Markdown links a bare URL up to the next space, so an `@` after a quote still names the host. */
const BARE_AUTHORITY = /(?<!["'=])(?:https?:\/\/|(?<![\w./-])www\.)[^\s</?#]*/gi;

/** The normalised URLs that a client could load or link. */
export function urlsIn({ texts, targets, unreadables }: TextLinks, withAnchors = false): string[] {
  return [
    ...[...texts].flatMap(plainUrls),
    ...targets.flatMap(({ url: written, use }) => {
      const url = targetUrl(written, use === "guess");
      return url === undefined ? [] : [url, ...targetWithFragment(url, written, withAnchors)];
    }),
    ...[...texts].flatMap((text) => urlsWithFragments(text, withAnchors)),
    ...unreadables.map(unreadable),
  ];
}

function plainUrls(written: string): string[] {
  const text = written
    .replace(STANDARD_NAME, '"')
    // Undecoded, `mailto:ann%40example.com` would hold the host `40example.com`.
    .replace(/mailto:[^\s/\\"'<>()]*/gi, unescapePercents);
  const urls = findUrls(text).concat(cutHosts(text));
  if (!text.includes("@")) return urls;
  for (const [authority] of text.matchAll(BARE_AUTHORITY)) {
    if (!authority.includes("@")) continue;
    const url = parseTarget(authority.replace(/^www\./i, "//$&"));
    // Credentials that the scan above reads have their key already.
    const isRead = authority.length < 512 && /^https?:\/\/[\w.~%:@-]+$/i.test(authority);
    if (!isRead && (url?.username || authority.length > 1024)) urls.push(unreadable(authority));
  }
  return urls;
}

function targetUrl(written: string, isGuess: boolean): string | undefined {
  const scheme = schemeOf(written);
  const rest = scheme === "" ? written : written.slice(scheme.length + 1);
  if (isRelative(written) || /^[/\\]*$/.test(rest)) return undefined;
  if (ACTIVE_SCHEME.test(scheme)) return unreadable(written);
  if (scheme === "file") {
    // Windows fetches `file://host/share` and `file:////host/share` from that host.
    const url = parseTarget(written);
    return url?.host === "" && !url.pathname.startsWith("//") ? undefined : unreadable(written);
  }
  if (!WEB_SCHEME.test(scheme) && !rest.startsWith("//")) {
    // An app may have registered any other scheme, and do anything with it.
    return isGuess || LOCAL_SCHEME.test(scheme) || NO_SCHEME.test(written) ? undefined : unreadable(written);
  }
  // In a query, the parser would escape the last quote of `?name='Ann'` before it can be dropped.
  const url = parseTarget(written.includes("?") ? written.replace(/(?<=\w)'$/, "") : written);
  return url ? normalised(url) : unreadable(written);
}

/** Spells a URL as the scan of trusted text does, which ends before a fragment or a sentence's last mark. */
function normalised({ href }: URL): string {
  const url = parseUrl(href.replace(/#.*/s, "").replace(/(?<=[\w)])[.,;:!?'*~|]$/, ""));
  return url ? normaliseUrl(url) : unreadable(href);
}
