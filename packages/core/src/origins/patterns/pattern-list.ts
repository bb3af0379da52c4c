import { append } from "../../collections.js";
import { parseUrl } from "../../identifiers/url.js";
import { toNfc } from "../../text/characters.js";
import type { Value } from "../values.js";

/** A compiled pattern. If it has `keys`, every value that it matches has one of them. */
export type Pattern = ((value: Value) => boolean) & { readonly keys?: readonly string[] | undefined };

/** Trying this many patterns costs less than working out a value's keys. */
const FEW = 8;
/** A host is looked up by at most so many of its last labels. */
const LABELS = 3;

/** Matches what any of the patterns does. Of a long list, it tries only those that share a key with the value. */
export function anyOf(patterns: readonly Pattern[]): (value: Value) => boolean {
  if (patterns.length <= FEW) return (value) => patterns.some((matches) => matches(value));
  const withoutKeys = patterns.filter(({ keys }) => !keys);
  const byKey = new Map<string, Pattern[]>();
  for (const pattern of patterns) for (const key of pattern.keys ?? []) append(byKey, key, pattern);
  return (value) => {
    const hasMatch = (some: readonly Pattern[] = []): boolean => some.some((matches) => matches(value));
    const isUnder = (key: string): boolean => hasMatch(byKey.get(key));
    return exactKeysOf(value).some(isUnder) || hostsOf(value).flatMap(endingsOf).some(isUnder) || hasMatch(withoutKeys);
  };
}

/** The keys of a pattern that has no `*`. */
export function exactKeysOf({ text, key, link }: Value): string[] {
  return [toNfc(text), key, link].filter((each) => each !== undefined);
}

/** The key of a pattern for hosts: its last labels that have no `*`, such as `example.com` of `*.example.com`. */
export function hostKeysOf(pattern: string): string[] | undefined {
  const labels = pattern.split(".").slice(-LABELS);
  const fixed = labels.slice(labels.findLastIndex((label) => label.includes("*")) + 1);
  return fixed.length > 0 ? [fixed.join(".")] : undefined;
}

/** An address's domain, or a URL's host with and without its port. */
function hostsOf({ text, key = "" }: Value): string[] {
  if (key.startsWith("email:")) return [key.split("@")[1] ?? ""];
  const url = key.startsWith("url:") ? (parseUrl(text) ?? parseUrl(`//${text}`)) : undefined;
  return url ? [...new Set([url.host, url.host.replace(/:\d+$/, "")])] : [];
}

function endingsOf(host: string): string[] {
  const labels = host.split(".").slice(-LABELS);
  return labels.map((_, at) => labels.slice(at).join("."));
}
