import { posix } from "node:path";
import { normaliseDomain } from "../../identifiers/email.js";
import { mayBeFileName, parseUrl, splitScheme } from "../../identifiers/url.js";
import { fold } from "../../text/characters.js";
import { unescapePercents } from "../../text/escapes.js";
import { parseValues, type Value } from "../values.js";
import { isAddressPattern } from "./address-pattern.js";
import { expandBraces } from "./path-pattern.js";
import { isUrlPattern } from "./url-pattern.js";
import { matchesWildcard } from "./wildcard.js";

/** A shell may turn `.githu[b]` into any name. `[id]` alone stands for one character at most. */
const GLOB_IN_NAME = /[^/ ]\[|\][^/ ]/;

/**
 * Matches what a `!` pattern takes out of an allow list. Other patterns don't match when in doubt, which here
 * would let the value pass. So this one is broad: it ignores case, takes what lies below a folder or a URL, finds a
 * relative path in any folder, looks at each word of a command, and lets `*` stand for anything.
 */
export function exclusion(written: string, { takesGlobs = true } = {}): (value: Value) => boolean {
  const patterns = expandBraces(fold(written.trim()));
  const urlPatterns = patterns.filter(isUrl).map(urlForm).flatMap(andBelow);
  const textPatterns = patterns
    .flatMap(readings)
    .flatMap((each) => (each.includes(" ") ? withAnyArguments(each) : andBelow(each)))
    .flatMap((each) => (each.startsWith("/") ? each : [each, `*/${each}`]));
  const excludes = ({ text, key }: Value): boolean => {
    const url = key?.startsWith("url:") ? urlForm(key.slice("url:".length)) : undefined;
    if (url !== undefined && urlPatterns.some((pattern) => matchesWildcard(pattern, url))) return true;
    if (takesGlobs && url === undefined && GLOB_IN_NAME.test(text)) return true;
    const forms = readings(key?.startsWith("email:") ? key.slice("email:".length) : fold(text));
    return textPatterns.some((pattern) => forms.some((form) => matchesWildcard(pattern, form)));
  };
  return (value) =>
    excludes(value) || (value.text.includes(" ") && [...wordsOf(value.text)].flatMap(parseValues).some(excludes));
}

/** A command's words, and the values inside them, as in `--file=.env`, `-T.env`, `@.env` and `HEAD:.env`. */
function wordsOf(command: string): Set<string> {
  const withValues = (word: string): string[] => [
    word,
    word.replace(/^-\w/, ""),
    ...["=", "@", ":"].map((sign) => word.slice(word.indexOf(sign) + 1)),
  ];
  return new Set(command.split(/ +/).flatMap(withValues).filter(Boolean));
}

function isUrl(word: string): boolean {
  return isUrlPattern(word) && !mayBeFileName(word);
}

/** `git push` and `git push *` both stand for that command, with any further words or none. */
function withAnyArguments(pattern: string): string[] {
  return andBelow(pattern.replace(/ \*+$/, "")).flatMap((each) => [each, `${each} *`]);
}

function andBelow(pattern: string): string[] {
  // Any folders, or none. As a plain `*`, they would let `**/test` take `latest`.
  const stems = expandBraces(pattern.replace(/\/\**$/, "").replaceAll("**/", "{,*/}"));
  return stems.flatMap((stem) => [stem, `${stem}/*`]);
}

/** With each word as the path that a shell or a file system makes of it, and with URLs and addresses in normal form. */
function readings(text: string): string[] {
  const words = text.replaceAll("'", "").replaceAll("\\", "/").split(/ +/);
  const asPath = (word: string): string => posix.normalize(word).replace(/(?<=.)\/$/, "");
  const asIdentifier = (word: string): string =>
    isAddressPattern(word) ? addressForm(word) : isUrl(word) ? urlForm(word) : asPath(word);
  return [...new Set([words.map(asPath).join(" "), words.map(asIdentifier).join(" ")])];
}

function addressForm(address: string): string {
  const [local = "", domain = ""] = address.split("@");
  return `${local}@${normaliseDomain(domain).replaceAll("%2A", "*")}`;
}

/** The host and the path as a server takes them, without the scheme, the port, parameters and the query. */
function urlForm(url: string): string {
  const [, authority = "", path = ""] = /^([^/?#]*)([^?#]*)/.exec(splitScheme(url).rest) ?? [];
  const name = authority.replace(/:[\d*]+$/, "");
  const host = (parseUrl(`//${name}`)?.host.replaceAll("%2A", "*") ?? name).replace(/^www\./, "");
  return host + posix.normalize(`/${fold(unescapePercents(path.replace(/;[^/]*/g, "")))}`).replace(/\/$/, "");
}
