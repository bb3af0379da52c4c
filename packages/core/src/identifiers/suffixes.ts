import { parse as parseHost } from "tldts";

/** Suffixes that are reserved or private, and so are missing from the public list. */
const UNLISTED_SUFFIXES = new Set(["test", "example", "invalid", "internal", "localhost", "corp", "lan", "onion"]);
const LONGEST_LABEL = 63;
const COUNTRY_CODE = 2;
const CACHE_SIZE = 2 ** 14;

/**
 * `sometimes` is for a label that doesn't settle it: one that is no ASCII word, or `za`, which needs a `co.` or such.
 */
type EndsHost = "always" | "sometimes" | "never";

/** The latest label with each hash. Unlike a `Map`, it can be asked without cutting the label out of its text. */
const cache = new Array<{ readonly label: string; readonly ends: EndsHost } | undefined>(CACHE_SIZE);

/** Whether a name in lower case ends in a public suffix, or in one that is reserved. */
export function hasKnownSuffix(name: string): boolean {
  const ends = endsHost(name, name.lastIndexOf(".") + 1, name.length);
  return ends === "sometimes" ? isListed(name) : ends === "always";
}

/** Whether a name whose last label stands here is a host's. Code has thousands of dotted names, and few last labels. */
export function endsHost(text: string, start: number, end: number): EndsHost {
  if (end - start > LONGEST_LABEL) return "sometimes";
  let hash = 0;
  for (let at = start; at < end; at++) hash = (Math.imul(hash, 131) + text.charCodeAt(at)) | 0;
  const slot = hash & (CACHE_SIZE - 1);
  const known = cache[slot];
  if (known?.label.length === end - start && text.startsWith(known.label, start)) return known.ends;
  // A part of a string keeps the whole alive, so the cache holds a copy.
  const label = [...text.slice(start, end)].join("");
  const ends = /^\w+$/.test(label) ? lookUp(label.toLowerCase()) : "sometimes";
  cache[slot] = { label, ends };
  return ends;
}

function lookUp(label: string): EndsHost {
  if (isListed(`unlisted.${label}`)) return "always";
  return label.length === COUNTRY_CODE && isListed(`co.${label}`) ? "sometimes" : "never";
}

function isListed(name: string): boolean {
  const { isIcann, publicSuffix } = parseHost(name, { extractHostname: false, validateHostname: false });
  return isIcann === true || UNLISTED_SUFFIXES.has(publicSuffix ?? "");
}
