import { toNfc } from "../../text/characters.js";
import { parseValues } from "../values.js";
import { addressPattern, isAddressPattern } from "./address-pattern.js";
import { isUrlPattern, urlPattern } from "./url-pattern.js";
import { matchesWildcard } from "./wildcard.js";

/** A shell's operators, quotes, globs, braces and comment sign. */
const MORE_THAN_A_WORD = /[;&|<>$`(){}[\]'"\\*?!#,\s\p{Cc}]/u;

/** Matches word for word. A `*` stands for one word, or a part of one, with no shell operator. */
export function wordsPattern(pattern: string): (text: string) => boolean {
  const written = pattern.normalize().split(/ +/);
  const lastFlag = written.findLastIndex((word) => word.startsWith("-"));
  const wanted = written.map((each, index) => {
    const matches = wordPattern(each);
    if (!each.startsWith("*")) return matches;
    // A shell replaces `~`. And a flag, such as `--` or one that takes a value, could switch off the flag that follows.
    return (word: string) => !word.startsWith("~") && !(index < lastFlag && word.startsWith("-")) && matches(word);
  });
  return (text) => {
    const words = toNfc(text).split(/ +/);
    return words.length === wanted.length && wanted.every((matches, index) => matches(words[index] ?? ""));
  };
}

function wordPattern(pattern: string): (word: string) => boolean {
  if (!pattern.includes("*")) return (word) => word === pattern;
  const isPlain = (part: string): boolean => !MORE_THAN_A_WORD.test(part);
  if (isAddressPattern(pattern) || isUrlPattern(pattern)) {
    const matches = isAddressPattern(pattern) ? addressPattern(pattern) : urlPattern(pattern);
    return (word) => isPlain(word) && parseValues(word).every(matches);
  }
  const takesSlashes = pattern === "*" || pattern.includes("/");
  return (word) => {
    const climbs = /(?:^|[/=:@])\.\.(?:\/|$)/.test(word) || (word.includes("/") && !takesSlashes);
    return !climbs && matchesWildcard(pattern, word, isPlain);
  };
}
