import type { Scalar } from "../content/fields.js";
import { parseIdentifier } from "../identifiers/identifiers.js";
import { mayBeFileName, parseUrl, splitScheme } from "../identifiers/url.js";
import { losesParts } from "../identifiers/url-spelling.js";
import { toNfc } from "../text/characters.js";
import { addressPattern, isAddressPattern } from "./patterns/address-pattern.js";
import { exclusion } from "./patterns/exclusion.js";
import { isPathPattern, pathPattern } from "./patterns/path-pattern.js";
import { anyOf, exactKeysOf, type Pattern } from "./patterns/pattern-list.js";
import { isUrlPattern, urlPattern } from "./patterns/url-pattern.js";
import { wordsPattern } from "./patterns/words-pattern.js";
import { parseValues, type Value } from "./values.js";

type Matcher = (value: Value) => boolean;
export type AllowList = Matcher & { readonly patterns: readonly Scalar[] };

/**
 * Each pattern is read as an address, a URL, a file path or words, and matches only a value of that shape. One that
 * starts with `!` takes its values out of the list again.
 */
export function compileAllowList(patterns: readonly Scalar[]): AllowList {
  // With its `!` it is a pattern too, since a chat command such as `!help` starts that way.
  const matches = anyOf(patterns.map(compilePattern));
  const isExcluded = compileExclusions(patterns);
  const allows = (value: Value): boolean => matches(value) && !isExcluded(value);
  return Object.assign(allows, { patterns });
}

/** Matches what the list's `!` patterns take out. */
export function compileExclusions(patterns: readonly Scalar[]): Matcher {
  const exclusions = patterns
    .flatMap((pattern) => /^\s*!(.*\S)/.exec(String(pattern))?.[1] ?? [])
    .map((pattern) => exclusion(pattern));
  return (value) => exclusions.some((excludes) => excludes(value));
}

function compilePattern(written: Scalar): Pattern {
  const pattern = String(written).trim();
  if (!pattern.includes("*")) return exactPattern(written);
  if (isAddressPattern(pattern)) return addressPattern(pattern);
  if (isUrlPattern(pattern) && !pattern.startsWith("file:///")) return urlPattern(pattern);
  const matches = isPathPattern(pattern) ? pathPattern(pattern) : wordsPattern(pattern);
  // `notes.md` parses as a host, but `https://notes.md` is no file name and an address is no word.
  const isPlain = (text: string): boolean =>
    splitScheme(text).scheme === splitScheme(pattern).scheme && splitScheme(text).bare === splitScheme(pattern).bare;
  return ({ text, key = "", isBoolean }) => !isBoolean && !key.startsWith("email:") && isPlain(text) && matches(text);
}

function exactPattern(written: Scalar): Pattern {
  const pattern = String(written).trim();
  const allowed: Value[] = mayBeFileName(pattern) ? [{ text: pattern }] : parseValues(written);
  const isSamePath = isPathPattern(pattern) && !parseIdentifier(pattern) ? pathPattern(pattern) : undefined;
  const matches = (value: Value): boolean =>
    allowed.some(({ text, key }) => (key && !isLossy(value) ? key === value.key : toNfc(text) === toNfc(value.text))) ||
    (value.link !== undefined && allowed.some(({ link }) => link === value.link)) ||
    isSamePath?.(value.text) === true;
  return isSamePath ? matches : Object.assign(matches, { keys: allowed.flatMap(exactKeysOf) });
}

function isLossy({ text, spellings }: Value): boolean {
  const url = spellings && parseUrl(text);
  return url !== undefined && losesParts(text, url);
}
