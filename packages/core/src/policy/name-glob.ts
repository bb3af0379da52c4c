import { keptIn } from "../collections.js";
import { foldKey } from "../content/fields.js";
import { expandBraces } from "../origins/patterns/path-pattern.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";

type NameTest = (name: string) => boolean;

const KEPT_GLOBS = 256;
const KEPT_NAMES = 256;
const LONGEST_KEPT_NAME = 64;

/** By glob, and not by guard, since a plan's step gets new guards for each call. */
const tests = new Map<string, NameTest>();

/**
 * Returns a test of whether a glob such as `*_{id,key}` matches an argument's name. `startTime` is matched as
 * `start_time`. So is `start_tIme`, which is that to a tool that ignores case.
 */
export function nameTest(glob: string): NameTest {
  if (tests.size >= KEPT_GLOBS) tests.clear();
  return keptIn(tests, glob, () => remembering(compile(glob)));
}

function compile(glob: string): NameTest {
  const patterns = expandBraces(glob).map(inSnakeCase);
  // Braces can stand for hundreds of patterns. Nearly all are a whole name or an ending, which need no search.
  const names = new Set(patterns.filter((pattern) => !pattern.includes("*")));
  const isEnding = (pattern: string): boolean => pattern.lastIndexOf("*") === 0;
  const endings = patterns.filter(isEnding).map((pattern) => pattern.slice(1));
  const others = patterns.filter((pattern) => !names.has(pattern) && !isEnding(pattern));
  const matches = (written: string): boolean =>
    names.has(written) ||
    endings.some((ending) => written.endsWith(ending)) ||
    others.some((pattern) => matchesWildcard(pattern, written));
  return (name) => {
    const [inWords, folded] = [inSnakeCase(name), foldKey(name.replaceAll("-", "_"))];
    return matches(inWords) || (folded !== inWords && matches(folded));
  };
}

/** An agent's tools have few arguments' names, and every call repeats them. */
function remembering(test: NameTest): NameTest {
  const answers = new Map<string, boolean>();
  return (name) => {
    const known = answers.get(name);
    if (known !== undefined) return known;
    const answer = test(name);
    if (answers.size >= KEPT_NAMES) answers.clear();
    // A part of a string keeps the whole alive, so the cache holds a copy.
    if (name.length <= LONGEST_KEPT_NAME) answers.set([...name].join(""), answer);
    return answer;
  };
}

function inSnakeCase(name: string): string {
  return foldKey(name.replace(/(?<=[\p{Ll}\d])(?=\p{Lu})|-/gu, "_"));
}
