import { posix } from "node:path";
import type { Scalar } from "../content/fields.js";
import { unescapePercents } from "../text/escapes.js";
import { type AllowList, compileAllowList } from "./allow.js";
import { exclusion } from "./patterns/exclusion.js";
import { parseValues, type Value } from "./values.js";

/** Matches what a guard's `deny` names, in any spelling that a `!` pattern would take, and in a few more. */
export function compileDenyList(patterns: readonly Scalar[]): AllowList {
  const broadly = (pattern: string): ((value: Value) => boolean) => exclusion(pattern, { takesGlobs: false });
  const written = patterns.map(String);
  const matchers = [compileAllowList(patterns), ...written.map(broadly)];
  const tails = written.flatMap(tailsOf).map((tail) => broadly(`/${tail}`));
  const denies = (value: Value): boolean =>
    spellingsOf(value).some((each) => matchers.some((matches) => matches(each)) || isTail(each));
  // The gate doesn't know the folder that a relative path starts from, so `.github/a` may be `/repo/.github/a`.
  const isTail = ({ text }: Value): boolean =>
    !/^[/\\]|\s/.test(text) && tails.some((matches) => matches({ text: posix.join("/", text.replace(/^~/, "")) }));
  return Object.assign(denies, { patterns });
}

/** `/repo/.github/**` gives `repo/.github/**` and `.github/**`. */
function tailsOf(pattern: string): string[] {
  if (!/^[/~]/.test(pattern) || /\s/.test(pattern)) return [];
  const names = pattern.split("/").slice(1);
  return names.flatMap((name, at) => (/^\**$/.test(name) ? [] : names.slice(at).join("/")));
}

function spellingsOf(value: Value): Value[] {
  const plain = unescapePercents(value.text)
    .replace(/\s+/g, " ")
    .replace(/^file:\/\/(?:localhost)?/i, "");
  return plain === value.text ? [value] : [value, ...parseValues(plain)];
}
