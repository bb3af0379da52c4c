import type { GuardInput, Policy } from "../../../core/src/index.js";
import { optionsOf } from "../guard-input.js";
import { isListable } from "../learn/listable.js";
import type { ToolProfile } from "../tools/tool-profile.js";
import { FOR_KNOWN_ONLY } from "./guards.js";
import { type Candidate, isNeeded, type ListedTarget, listTargets } from "./known-targets.js";
import type { ToolUse } from "./lesson.js";
import { unrequested } from "./request-words.js";
import type { LearnedEntry } from "./tool-entry.js";

/** The values of a tool's good calls that its guards could take from `known`. */
export function candidatesOf(
  tool: string,
  uses: readonly ToolUse[],
  policy: Policy,
  profile: ToolProfile | undefined,
): Candidate[] {
  const guards = new Map(policy.tool(tool).guards?.map(({ path, from }) => [path, from]));
  const guesses = new Set(profile?.arguments.flatMap(({ path, isGuess }) => (isGuess ? path : [])));
  return valuesOf(tool, uses).flatMap((used) => {
    const candidate = { ...used, isGuess: guesses.has(used.guard) };
    const { guard, standing, value } = candidate;
    const from = guards.get(guard) ?? [];
    const mayList = from.includes("known") || (isKey(guard, profile) && !isListable(guard, value));
    if (!mayList || policy.known?.has(value)) return [];
    // The guard has dropped `field` since the conversation was replayed.
    return standing === "weak" && profile && !from.includes("field") ? { ...candidate, standing: "copied" } : candidate;
  });
}

/** Finishes an entry once `known` is chosen: a key's guard accepts the listed keys, and some guards get an `allow` list. */
export function withListedValues(
  entry: LearnedEntry,
  tool: ToolProfile,
  uses: readonly ToolUse[],
  known: readonly ListedTarget[],
): LearnedEntry {
  if (!entry.guards) return entry;
  const listsKeys = known.some(({ pattern, tools }) => isHash(pattern) && tools.includes(tool.name));
  // `known` counts only if the user asked. A target that recurs with no such word is allowed for its one argument.
  const needing = valuesOf(tool.name, entry.requestedBy ? unrequested(uses, entry.requestedBy) : [])
    .filter((each) => each.standing === "weak" || isNeeded(each))
    .map((each): Candidate => ({ ...each, standing: "copied" }));
  const guards = [...entry.guards].map(([path, guard]): [string, GuardInput] => {
    if (listsKeys && isKey(path, tool) && !tool.act) return [path, FOR_KNOWN_ONLY];
    const allow = listTargets(needing.filter((each) => each.guard === path))
      .flatMap(({ pattern, support }) => (support >= 2 && !isHash(pattern) && !pattern.includes("*") ? pattern : []))
      .sort();
    return [path, allow.length > 0 ? { ...optionsOf(guard), allow } : guard];
  });
  return { ...entry, guards: new Map(guards) };
}

function valuesOf(tool: string, uses: readonly ToolUse[]): Candidate[] {
  return uses.flatMap(({ conversation, values }) => values.map((value) => ({ ...value, tool, conversation })));
}

/** A key that recurs is known by its hash. A password never is. */
function isKey(path: string, tool: ToolProfile | undefined): boolean {
  return (
    /(?:key|token)s?$/i.test(path) &&
    (tool?.arguments.some((each) => each.path === path && each.use === "secret") ?? false)
  );
}

function isHash(pattern: string): boolean {
  return pattern.startsWith("sha256:");
}
