import { parse as parseHost } from "tldts";
import { isAscii } from "../text/characters.js";

/** Suffixes that are reserved or private, and so are missing from the public list. */
const UNLISTED_SUFFIXES = new Set(["test", "example", "invalid", "internal", "localhost", "corp", "lan", "onion"]);
const LONGEST_LABEL = 63;
const COUNTRY_CODE = 2;
const CACHE_SIZE = 10_000;

/**
 * `sometimes` is for a label that doesn't settle it: one that is no ASCII word, or `za`, which needs a `co.` or such.
 */
type EndsHost = "always" | "sometimes" | "never";

const cache = new Map<string, EndsHost>();

/** Whether a name in lower case ends in a public suffix, or in one that is reserved. */
export function hasKnownSuffix(name: string): boolean {
  const ends = endsHost(name.slice(name.lastIndexOf(".") + 1));
  return ends === "sometimes" ? isListed(name) : ends === "always";
}

/** Whether a name with this last label is a host's. Source code has thousands of dotted names, and few last labels. */
export function endsHost(label: string): EndsHost {
  if (label.length > LONGEST_LABEL) return "sometimes";
  let ends = cache.get(label);
  if (ends === undefined) {
    // A part of a string keeps the whole alive, so the cache holds a copy.
    const copy = [...label].join("");
    ends = isAscii(copy) ? lookUp(copy.toLowerCase()) : "sometimes";
    if (cache.size === CACHE_SIZE) cache.clear();
    cache.set(copy, ends);
  }
  return ends;
}

function lookUp(label: string): EndsHost {
  if (!/^\w+$/.test(label)) return "sometimes";
  if (isListed(`unlisted.${label}`)) return "always";
  return label.length === COUNTRY_CODE && isListed(`co.${label}`) ? "sometimes" : "never";
}

function isListed(name: string): boolean {
  const { isIcann, publicSuffix } = parseHost(name, { extractHostname: false, validateHostname: false });
  return isIcann === true || UNLISTED_SUFFIXES.has(publicSuffix ?? "");
}
