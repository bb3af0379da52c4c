import { posix } from "node:path";
import { mayBeFileName, parseUrl, splitScheme, type Url } from "../../identifiers/url.js";
import { lostParts } from "../../identifiers/url-spelling.js";
import { fold } from "../../text/characters.js";
import type { Value } from "../values.js";
import { hostKeysOf, type Pattern } from "./pattern-list.js";
import { matchesHost, matchesWildcard } from "./wildcard.js";

/** Servers differ on an escaped slash or a parameter beside dots, which may climb out of the allowed path. */
const MAY_CLIMB = /(?:\.|%2e){2}(?:;|%2f|%5c|%25)|%252e|(?:%2f|%5c)(?:\.|%2e){2}/i;

export function isUrlPattern(pattern: string): boolean {
  if (/\s/.test(pattern)) return false;
  const { rest, bare } = splitScheme(pattern);
  // `*.example.com` names hosts, and `*.md` and `*.test.py` name files.
  const host = (rest.split("/", 1)[0] ?? "").replace(/:\*$/, ":1");
  const fixed = host.slice(host.lastIndexOf("*") + 1).replace(/^[^.]*\.(?=.*\.)|^\./, "");
  return !bare || (parseUrl(fixed) !== undefined && !mayBeFileName(rest.slice(rest.indexOf(".") + 1)));
}

/** Matches a URL's host, path, query and fragment apart. A final `*` takes the parts after its own too. */
export function urlPattern(pattern: string): Pattern {
  const { scheme, rest } = splitScheme(pattern);
  const [, written = "", path = "", query = "", route = ""] = /^([^/?#]*)([^?#]*)([^#]*)(.*)$/.exec(rest) ?? [];
  const anyPort = written.endsWith(":*");
  const writtenHost = anyPort ? written.slice(0, -2) : written;
  // Parsing spells the pattern as values are spelled: punycode, escapes and no default port.
  const spelledHost = parseUrl(`//${writtenHost}`)?.host.replaceAll("%2A", "*") ?? fold(writtenHost);
  const spelled = parseUrl(`//host${path}${query}`) ?? { path, query };
  const hostPattern = spelledHost.replace(/^www\./, "");
  const pathPattern = spelled.path.replace(/\/$/, "");
  const queryPattern = spelled.query || (path.endsWith("*") ? "*" : "");
  const fragmentPattern = route || (queryPattern.endsWith("*") ? "*" : "");
  const matchesPath = (each: string): boolean =>
    [each, each.replace(/\/$/, ""), `${each}/`].some((form) => matchesWildcard(pathPattern, form));
  /** What parsing dropped has to fit the pattern too, for a tool that reads the value as it is written. */
  const fitsAsWritten = (text: string, url: Url): boolean => {
    const { host, unresolvedPath: unresolved, fragment } = lostParts(text, url);
    if (host || (fragment !== undefined && (!matchesWildcard(fragmentPattern, fragment) || fragment.includes(".."))))
      return false;
    if (unresolved === undefined) return true;
    return matchesPath(unresolved) && !posix.normalize(`.${unresolved.replace(/%2e/gi, ".")}`).startsWith("..");
  };
  const matches = ({ text, key = "", spellings }: Value): boolean => {
    if (!key.startsWith("url:")) return false;
    const url = parseUrl(text) ?? parseUrl(`//${text}`);
    if (!url || url.scheme !== scheme || url.credentials || MAY_CLIMB.test(url.path)) return false;
    if (spellings && !fitsAsWritten(text, url)) return false;
    const host = anyPort ? url.host.replace(/:\d+$/, "") : url.host;
    return (
      [host, host.replace(/^www\./, "")].some((each) => matchesHost(hostPattern, each)) &&
      matchesPath(url.path) &&
      matchesWildcard(queryPattern, url.query)
    );
  };
  return Object.assign(matches, { keys: hostKeysOf(hostPattern) });
}
