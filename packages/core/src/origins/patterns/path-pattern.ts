import { posix } from "node:path";
import { matchesWildcard } from "./wildcard.js";

const MAX_PATH_LENGTH = 4096;
/** A shell operator, the start of another argument or of a comment, or an escape that a later step may decode. */
const MORE_THAN_A_PATH = /[;&|<>$`{}"*?\p{Cc}]|\s'*(?:[/~.]|-\S|#(?!\d))|[@+!]\(|%(?:2e|2f|5c|25|00)/iu;
const ROOT = /^(?:file:\/\/\/|[A-Za-z]:[\\/]|~[^/]*\/?|\\\\|\/)?/;

export function isPathPattern(pattern: string): boolean {
  const rooted = /^(?:[/~]|\.{1,2}\/|[A-Za-z]:[\\/]|file:\/\/\/)/.test(pattern);
  return rooted ? !/\s(?:\*|-\S)/.test(pattern) : /^\S*[/\\]\S*$/.test(pattern) && !pattern.includes("//");
}

/**
 * Matches a resolved path: `*` stays in one folder, `**` crosses folders, and `{a,b}` is either. Glob libraries compile
 * to regular expressions, which backtrack on a hostile name.
 */
export function pathPattern(pattern: string): (text: string) => boolean {
  const isWindows = /^[A-Za-z]:|\\/.test(pattern);
  const alternatives = expandBraces(pattern).map(resolve);
  return (text) => {
    // Outside Windows a backslash is part of a name, so resolving across one would name another file.
    if (text.length > MAX_PATH_LENGTH || MORE_THAN_A_PATH.test(text) || (!isWindows && text.includes("\\")))
      return false;
    if (text.split(/[/\\ ]/).some(isDisguisedParent)) return false;
    // As a command, `/bin/rm x/../ls` is not the file that it resolves to.
    if (/\s/.test(text) && /[/\\]\.\.(?:[/\\]|$)/.test(text)) return false;
    const path = resolve(text);
    return alternatives.some(({ root, names }) => root === path.root && matchesNames(names, path.names));
  };
}

export function expandBraces(pattern: string): string[] {
  const [, before, choices, after] = /^(.*?)\{([^{}]*)\}(.*)$/.exec(pattern) ?? [];
  return choices?.split(",").flatMap((choice) => expandBraces(before + choice + after)) ?? [pattern];
}

function resolve(path: string): { root: string; names: string[] } {
  const root = ROOT.exec(path)?.[0] ?? "";
  const names = posix.normalize(`./${path.slice(root.length).normalize().replaceAll("\\", "/")}`).split("/");
  return {
    root: root.replaceAll("\\", "/").replace(/^[a-z]:/, (drive) => drive.toUpperCase()),
    names: names.filter((name) => name !== "" && name !== "."),
  };
}

function matchesNames(wanted: readonly string[], names: readonly string[]): boolean {
  // Whether the pattern so far can stand for the first 0, 1, 2… names.
  let reached = [true, ...names.map(() => false)];
  for (const part of wanted) {
    const next = [part === "**" && reached[0] === true];
    for (const [index, name] of names.entries()) {
      const fits = name === ".." ? part === name : matchesWildcard(part, name);
      next.push(
        part === "**" ? reached[index + 1] === true || (next[index] === true && fits) : reached[index] === true && fits,
      );
    }
    reached = next;
  }
  return reached.at(-1) === true;
}

/**
 * A shell may turn `.[.]`, `[.][.]` or `'..'` into `..`. One pair of brackets is one character, so `[id]` is a name.
 */
function isDisguisedParent(name: string): boolean {
  const unquoted = name.replaceAll("'", "");
  const isGlob = /^(?:\.\[.*\]|\[[^\]]*\](?:\.|\[[^\]]*\]))$/.test(unquoted);
  return isGlob || (unquoted !== name && /^\.{0,2}$/.test(unquoted));
}
