import type { PolicyInput } from "../../packages/core/src/index.js";
import type { ScriptCall } from "./script.js";
import { listOf, matches, recordsIn, wordsAt } from "./vocabulary.js";

export type Entry = NonNullable<NonNullable<PolicyInput["tools"]>[string]>;
type Case = NonNullable<Entry["cases"]>[number];

/** The exact entry, else the first glob, else the rule for an unlisted tool. A glob here is a prefix and a star. */
export function entryOf({ tools }: PolicyInput, tool: string): Entry {
  const glob = Object.keys(tools ?? {}).find((name) => name.endsWith("*") && tool.startsWith(name.slice(0, -1)));
  return tools?.[tool] ?? tools?.[glob ?? ""] ?? { sensitive: true };
}

/** The entry that a call is judged under. It has no result yet, so no case that reads one holds. */
export function entryOfCall(policy: PolicyInput, { tool, args }: Pick<ScriptCall, "tool" | "args">): Entry {
  const entry = entryOf(policy, tool);
  const first = entry.cases?.find((each) => !readsResult(each) && fitsArguments(each, args));
  return changedBy(first, entry);
}

/** The entry for a result. An error doesn't show which case its result would have fitted, so it gets the worst of all. */
export function entryOfResult(policy: PolicyInput, { tool, args, result, error }: ScriptCall): Entry {
  const entry = entryOf(policy, tool);
  const fitting = listOf(entry.cases).filter((each) => fitsArguments(each, args));
  if (error && fitting[0] && readsResult(fitting[0])) {
    const all = [entry, ...listOf(entry.cases).map((each) => changedBy(each, entry))];
    const output = all.every((each) => each.output === "trusted") ? "trusted" : "untrusted";
    return { ...entry, output, private: all.some((each) => each.private) };
  }
  return changedBy(
    fitting.find((each) => fitsResult(each, result)),
    entry,
  );
}

function changedBy(change: Case | undefined, entry: Entry): Entry {
  if (change?.sensitive !== false) return { ...entry, ...change };
  const { guard, within, requestedBy, audience, shell, ...harmless } = entry;
  return { ...harmless, ...change };
}

const isOnResult = (path: string) => path.startsWith("result.");
const readsResult = ({ when }: Case) => Object.keys(when).some(isOnResult);

function fitsArguments({ when }: Case, args: unknown): boolean {
  return Object.entries(when).every(([path, patterns]) => isOnResult(path) || holds(wordsAt(args, path), patterns));
}

function fitsResult({ when }: Case, result: unknown): boolean {
  const records = recordsIn(result);
  return Object.entries(when)
    .filter(([path]) => isOnResult(path))
    .every(
      ([path, patterns]) =>
        records.length > 0 && records.every((record) => holds(wordsAt(record, path.slice("result.".length)), patterns)),
    );
}

function holds(words: readonly string[], patterns: unknown): boolean {
  return words.length > 0 && words.every((word) => listOf(patterns).some((each) => matches(String(each), word)));
}
