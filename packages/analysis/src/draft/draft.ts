import { Policy, type ToolPolicyInput } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { type Guess, guessEntry } from "./guess-entry.js";
import { type ToolUsage, usagesIn } from "./tool-usage.js";

export interface DraftedTool {
  readonly name: string;
  readonly calls: number;
  readonly guesses: readonly Guess[];
}

/** A name that a model made up could be a glob, and would then match other tools. */
export function canBeListed(name: string): boolean {
  return name !== "" && name !== "__proto__" && name.length <= 256 && !/[*?[\]{}]/.test(name);
}

export function draftTools(usages: ReadonlyMap<string, ToolUsage>): DraftedTool[] {
  const tools = [...usages]
    .filter(([name]) => canBeListed(name))
    .map(([name, usage]) => ({ name, calls: usage.calls, guesses: guessEntry(name, usage) }))
    .sort((a, b) => (a.name < b.name ? -1 : 1));
  const subjects = (use: "reads" | "writes"): Set<string> =>
    new Set(tools.flatMap(({ guesses }) => guesses.flatMap(({ keys }) => subjectIn(keys[use]) ?? [])));
  const [read, written] = [subjects("reads"), subjects("writes")];
  // A state key makes an edge only if one tool writes it and another reads it.
  const isUseful = ({ keys }: Guess): boolean => {
    const subject = subjectIn(keys.reads ?? keys.writes);
    return subject === undefined || (read.has(subject) && written.has(subject));
  };
  return tools.map((tool) => ({ ...tool, guesses: tool.guesses.filter(isUseful) }));
}

const drafted = new Map<string, Policy>();
const MAX_DRAFTED = 1000;

/** The part of `init`'s draft that one conversation needs, so that analysis takes a single pass over its input. */
export function draftFor(conversation: StoredConversation): Policy {
  const entries = draftTools(usagesIn(conversation)).map(({ name, guesses }) => [name, entryOf(guesses)] as const);
  const key = JSON.stringify(entries);
  const policy = drafted.get(key) ?? new Policy({ version: 1, mode: "observe", tools: Object.fromEntries(entries) });
  if (drafted.size >= MAX_DRAFTED) drafted.clear();
  drafted.set(key, policy);
  return policy;
}

function entryOf(guesses: readonly Guess[]): ToolPolicyInput {
  return Object.assign({}, ...guesses.map(({ keys }) => keys));
}

function subjectIn(key: ToolPolicyInput["reads"]): string | undefined {
  return typeof key === "string" ? key.split(":", 1)[0] : undefined;
}
