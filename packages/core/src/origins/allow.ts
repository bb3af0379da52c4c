import { posix } from "node:path";
import picomatch from "picomatch";
import type { Scalar } from "../content/fields.js";
import { parseIdentifier, typeOf } from "../identifiers/identifiers.js";
import { parseUrl, splitScheme } from "../identifiers/url.js";
import { fold } from "../text/characters.js";
import { parseValues, type Value } from "./values.js";

export type AllowList = (value: Value) => boolean;

const SHELL_OPERATOR = /[;&|<>$`(){}'"\\*?!\p{Cc}]/u;

/** Each pattern is read as an address, a URL, a file path or words, and matches only a value of that shape. */
export function compileAllowList(patterns: readonly Scalar[]): AllowList {
  const matchers = patterns.map(compilePattern);
  return (value) => matchers.some((matches) => matches(value));
}

function compilePattern(written: Scalar): AllowList {
  const pattern = String(written).trim();
  if (typeof written !== "string" || !pattern.includes("*")) return exactPattern(written);
  if (/^[^\s@/]+@[^\s@/]+$/.test(pattern)) return addressPattern(pattern);
  if (isUrlPattern(pattern)) return urlPattern(pattern);
  const matches = isPathPattern(pattern) ? pathPattern(pattern) : wordsPattern(pattern);
  // `notes.md` parses as a host, but `https://notes.md` is no file name and an address is no word.
  return ({ text, key = "", isBoolean }) =>
    !isBoolean && typeOf(key) !== "email" && splitScheme(text).bare && matches(text);
}

function exactPattern(written: Scalar): AllowList {
  const allowed = parseValues(written);
  const pattern = String(written).trim();
  const path = isPathPattern(pattern) && !parseIdentifier(pattern) ? resolvePath(pattern) : undefined;
  return (value) =>
    allowed.some(({ text, key }) => (key ? key === value.key : text.normalize() === value.text.normalize())) ||
    (path !== undefined &&
      !SHELL_OPERATOR.test(value.text) &&
      !/\s/.test(value.text) &&
      path === resolvePath(value.text));
}

function addressPattern(pattern: string): AllowList {
  const [localPattern = "", domainPattern = ""] = fold(pattern).split("@");
  return ({ key = "" }) => {
    if (typeOf(key) !== "email") return false;
    const [local = "", domain = ""] = key.slice("email:".length).split("@");
    // Some relays forward `eve%evil.test@example.com` to the host after the percent sign.
    return !local.includes("%") && matchesWildcard(localPattern, local) && matchesHost(domainPattern, domain);
  };
}

function isUrlPattern(pattern: string): boolean {
  if (/\s/.test(pattern)) return false;
  const { rest, bare } = splitScheme(pattern);
  // `*.example.com` names hosts, and `*.md` names files.
  const host = rest.split("/", 1)[0] ?? "";
  return !bare || parseUrl(host.slice(host.lastIndexOf("*") + 1).replace(/^[^.]*\.(?=.*\.)|^\./, "")) !== undefined;
}

function urlPattern(pattern: string): AllowList {
  const { scheme, rest } = splitScheme(pattern);
  const [, written = "", path = ""] = /^([^/?]*)(.*)$/.exec(rest) ?? [];
  const anyPort = written.endsWith(":*");
  // Parsing spells the pattern as values are spelled: punycode, escapes and no default port.
  const spelled = parseUrl(`//${anyPort ? written.slice(0, -2) : written}${path}`);
  const hostPattern = spelled?.host.replaceAll("%2A", "*") ?? fold(written);
  const pathPattern = spelled ? spelled.path.replace(/\/$/, "") + spelled.query : path;
  return ({ text, key = "" }) => {
    if (typeOf(key) !== "url") return false;
    const url = parseUrl(text) ?? parseUrl(`//${text}`);
    // Servers differ on an escaped slash or a parameter beside dots, which may climb out of the allowed path.
    if (!url || url.scheme !== scheme || url.credentials || /(?:\.|%2e){2}(?:;|%2f|%5c|%25)/i.test(url.path))
      return false;
    const host = anyPort ? url.host.replace(/:\d+$/, "") : url.host;
    const hosts = [host, host.replace(/^www\./, "")];
    const paths = [url.path, url.path.replace(/\/$/, ""), `${url.path}/`];
    return (
      hosts.some((each) => matchesHost(hostPattern.replace(/^www\./, ""), each)) &&
      paths.some((each) => matchesWildcard(pathPattern, each + url.query))
    );
  };
}

/** A leading `*` label stands for one or more labels. Any other `*` stays inside its label. */
function matchesHost(pattern: string, host: string): boolean {
  const wanted = pattern.split(".").reverse();
  const labels = host.split(".").reverse();
  const lengthFits = wanted.at(-1) === "*" ? labels.length >= wanted.length : labels.length === wanted.length;
  return lengthFits && wanted.every((label, index) => matchesWildcard(label, labels[index] ?? ""));
}

function isPathPattern(pattern: string): boolean {
  return /^(?:[/~]|\.{1,2}\/|[A-Za-z]:[\\/])/.test(pattern) ? !/\s[-*]/.test(pattern) : /^\S*\/\S*$/.test(pattern);
}

function pathPattern(pattern: string): (text: string) => boolean {
  const matches = picomatch(resolvePath(pattern), { dot: true, nonegate: true, noext: true, nobracket: true });
  return (text) => {
    const path = resolvePath(text);
    const startsAnotherArgument = /\s[-/~.]/.test(text);
    const sameRoot = /^(?:[/~]|[A-Za-z]:)?/.exec(path)?.[0] === /^(?:[/~]|[A-Za-z]:)?/.exec(pattern)?.[0];
    const unsafe = SHELL_OPERATOR.test(text.replaceAll("\\", "/").replace(/\(\d+\)/g, "")) || text.length > 4096;
    return !unsafe && !startsAnotherArgument && sameRoot && matches(path);
  };
}

function resolvePath(path: string): string {
  return posix.normalize(path.normalize().replaceAll("\\", "/")).replace(/(?<=.)\/$/, "");
}

function wordsPattern(pattern: string): (text: string) => boolean {
  const wanted = pattern.normalize().split(/ +/);
  return (text) => {
    const words = text.normalize().split(/ +/);
    return words.length === wanted.length && wanted.every((each, index) => matchesWord(each, words[index] ?? ""));
  };
}

function matchesWord(pattern: string, word: string): boolean {
  if (!pattern.includes("*")) return pattern === word;
  if (isUrlPattern(pattern) || /^[^@/]+@[^@/]+$/.test(pattern)) {
    const values = parseValues(word);
    return !SHELL_OPERATOR.test(word) && values.every(compilePattern(pattern));
  }
  const climbs = /(?:^|\/)\.\.(?:\/|$)/.test(word) || (word.includes("/") && pattern !== "*" && !pattern.includes("/"));
  const isPlain = (part: string): boolean => !SHELL_OPERATOR.test(part) && !/\s/.test(part);
  return !climbs && matchesWildcard(pattern, word, isPlain);
}

/** Matches `*` with no backtracking. `accepts` judges the text that each `*` stood for. */
function matchesWildcard(pattern: string, text: string, accepts: (part: string) => boolean = () => true): boolean {
  const [first = "", ...others] = pattern.split("*");
  const last = others.pop();
  if (last === undefined) return pattern === text;
  if (!text.startsWith(first)) return false;
  let position = first.length;
  for (const literal of others) {
    const found = text.indexOf(literal, position);
    if (found < 0 || !accepts(text.slice(position, found))) return false;
    position = found + literal.length;
  }
  const end = text.length - last.length;
  return end >= position && text.endsWith(last) && accepts(text.slice(position, end));
}
