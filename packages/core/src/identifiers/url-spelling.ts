import { mayBeFileName, splitScheme, type Url } from "./url.js";

const PARTS = /^([^/?#]*)([^?#]*)([^#]*)(.*)$/s;
/** The name of a place in a page. A longer fragment may be a route or data for the page's script. */
const ANCHOR = /^(?:#(?:[\w-]{1,64}(?:\.[\w-]{1,16}){0,3})?)?$/;
const DOT_SEGMENT = /\/(?:\.|%2e){1,2}(?=\/|$)/i;
/** What the URL parser escapes or decodes, and a shell or a query would read. */
const REWRITTEN = /["'<>`{}]|&amp;|\?$/;

/**
 * The parts of a written URL that its normal form loses, although they can matter. Only a browser reads
 * `notes.md#/../../etc/passwd` as `notes.md`, and the gate doesn't know what reads a tool's argument.
 */
interface LostParts {
  readonly scheme: boolean;
  /** The host is in a disguise, such as `0x7f.1`, or has credentials. */
  readonly host: boolean;
  /** The path as written, if it has `.` or `..` segments. */
  readonly unresolvedPath: string | undefined;
  readonly characters: boolean;
  readonly fragment: string | undefined;
}

export function lostParts(written: string, url: Url): LostParts {
  const [, host = "", path = "", query = "", fragment = ""] = PARTS.exec(splitScheme(written).rest) ?? [];
  return {
    scheme: /^(?:ws|ftp)s?:\/\//i.test(written),
    host: !isSameHost(host.toLowerCase().replace(/:(?:80|443)$/, ""), url.host),
    unresolvedPath: DOT_SEGMENT.test(path) ? path : undefined,
    characters: REWRITTEN.test(path + query),
    fragment: fragment === "" || (!url.bare && isPlainAnchor(fragment)) ? undefined : fragment,
  };
}

export function isPlainAnchor(fragment: string): boolean {
  return ANCHOR.test(fragment);
}

/** How a text may have written a normalised URL that has this fragment. */
export function spellingsWithFragment(url: string, fragment: string): string[] {
  const starts = ["", "https://", "http://"].flatMap((scheme) => [scheme, `${scheme}www.`]);
  return withEntities(starts.flatMap((start) => [`${start}${url}${fragment}`, `${start}${url}/${fragment}`]));
}

export function losesParts(written: string, url: Url): boolean {
  return Object.values(lostParts(written, url)).some(Boolean);
}

/** The fragment, if the normal form loses that and nothing else. */
export function onlyLostFragment(written: string, url: Url): string | undefined {
  const { fragment, ...others } = lostParts(written, url);
  return Object.values(others).some(Boolean) ? undefined : fragment;
}

/** A text gives this URL an origin only if it holds one of these. Undefined if any spelling of the URL will do. */
export function requiredSpellings(written: string, url: Url): string[] | undefined {
  if (losesParts(written, url)) {
    const rest = written.replace(/^https?:\/\//i, "");
    return withEntities([written, rest, `https://${rest}`, `http://${rest}`]);
  }
  // Text that names the file `backup.old.zip` has the same identifier as this host.
  const name = url.host.replace(/^www\./, "");
  const endsLikeFile = name.split(".").length > 2 && mayBeFileName(name.split(".").slice(-2).join("."));
  const isOnlyHost = url.path === "/" && url.query === "";
  return endsLikeFile && isOnlyHost && written.toLowerCase() !== name
    ? [written, `https://${name}`, `http://${name}`]
    : undefined;
}

/** The trusted text may be HTML. */
function withEntities(spellings: readonly string[]): string[] {
  return spellings.flatMap((each) => (each.includes("&") ? [each, each.replaceAll("&", "&amp;")] : each));
}

function isSameHost(written: string, parsed: string): boolean {
  if (!/[^ -~]/.test(written)) return written === parsed;
  // Punycode is the same name, unless invisible or lookalike characters were dropped on the way.
  const invisible = /[^\p{L}\p{N}\p{M}.:-]|\p{Default_Ignorable_Code_Point}/u;
  return !invisible.test(written) && written.normalize("NFKC") === written.normalize("NFC");
}
