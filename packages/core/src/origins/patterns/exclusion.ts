import { posix } from "node:path";
import { mayBeFileName, parseUrl, splitScheme } from "../../identifiers/url.js";
import { fold } from "../../text/characters.js";
import { unescapePercents } from "../../text/escapes.js";
import type { Value } from "../values.js";
import { expandBraces } from "./path-pattern.js";
import { isUrlPattern } from "./url-pattern.js";
import { matchesWildcard } from "./wildcard.js";

/** A shell may turn `.githu[b]` into any name. `[id]` alone stands for one character at most. */
const GLOB_IN_NAME = /[^/ ]\[|\][^/ ]/;

/**
 * Matches what a `!` pattern takes out of an allow list. The other patterns refuse what they aren't sure of, which here
 * would let the value pass. So this one is generous: it ignores case, takes what lies below a folder or a URL, finds a
 * relative path in any folder, and lets `*` stand for anything.
 */
export function exclusion(written: string): (value: Value) => boolean {
  const patterns = expandBraces(fold(written.trim()));
  const urls = patterns.filter((each) => isUrlPattern(each) && !mayBeFileName(each)).map(urlForm);
  const below = (pattern: string): string[] => {
    const stem = pattern.replace(/\/\**$/, "").replaceAll("**/", "*");
    return [stem, `${stem}/*`];
  };
  const urlPatterns = urls.flatMap(below);
  const textPatterns = patterns
    .map(resolved)
    .flatMap(below)
    .flatMap((each) => (each.startsWith("/") ? each : [each, `*/${each}`]));
  return ({ text, key }) => {
    const url = key?.startsWith("url:") ? urlForm(key.slice("url:".length)) : undefined;
    if (url !== undefined && urlPatterns.some((pattern) => matchesWildcard(pattern, url))) return true;
    if (url === undefined && GLOB_IN_NAME.test(text)) return true;
    const plain = resolved(key?.startsWith("email:") ? key.slice("email:".length) : fold(text));
    return textPatterns.some((pattern) => matchesWildcard(pattern, plain));
  };
}

/** Each word as the path that a shell or a file system makes of it. */
function resolved(text: string): string {
  const words = text.replaceAll("'", "").replaceAll("\\", "/").split(/ +/);
  return words.map((word) => posix.normalize(word).replace(/(?<=.)\/$/, "")).join(" ");
}

/** The host and the path as a server takes them, without the scheme, the port, parameters and the query. */
function urlForm(url: string): string {
  const [, authority = "", path = ""] = /^([^/?#]*)([^?#]*)/.exec(splitScheme(url).rest) ?? [];
  const name = authority.replace(/:[\d*]+$/, "");
  const host = (parseUrl(`//${name}`)?.host.replaceAll("%2A", "*") ?? name).replace(/^www\./, "");
  return host + posix.normalize(`/${fold(unescapePercents(path.replace(/;[^/]*/g, "")))}`).replace(/\/$/, "");
}
