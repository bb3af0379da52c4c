import type { ToolPolicyInput } from "../../../core/src/index.js";
import { subjectOf, type ToolRole, toolRoleOf, wordsOfName } from "../tools/tool-role.js";
import type { ToolUsage } from "./tool-usage.js";

/** Some keys of a tool's entry, and why they were guessed. */
export interface Guess {
  readonly keys: ToolPolicyInput;
  readonly why: string;
}

const TARGET =
  /^(?:to|cc|bcc|recipient|receiver|email|address|url|uri|link|endpoint|host|domain|webhook|path|filepath|file|filename|dir|directory|folder|destination|dest|target|iban|account|payee|channel|user|username|phone|participant|attendee|member|assignee|repo|repository|branch|bucket|table|password|id)(?:s|es)?$/;
const PROSE = /^(?:body|text|message|content|comment|html)$/;
const STATE_KEY = /^(?:key|name|title|path|filepath|filename|id)$/;
const IDENTIFIER_KINDS = new Set(["email", "url", "iban", "uuid", "guarded"]);

const OUTPUT: Record<ToolRole, Guess> = {
  computes: { keys: { output: "trusted" }, why: "its output seems to hold no text that others wrote" },
  reads: { keys: { output: "untrusted" }, why: "it reads data; say trusted only if no attacker can write any of it" },
  fetches: { keys: { output: "untrusted" }, why: "it reads from the web" },
  delegates: { keys: { output: "untrusted" }, why: "another agent writes its answer" },
  remembers: { keys: { output: "trusted" }, why: "it only stores a note and confirms it" },
  sends: { keys: { output: "trusted" }, why: "it only returns a confirmation" },
  changes: { keys: { output: "untrusted" }, why: "it may return what it changed; say trusted if it only confirms" },
  runs: { keys: { output: "untrusted" }, why: "the code that it runs can print anything" },
  unknown: { keys: { output: "untrusted" }, why: "its name doesn't say what it does" },
};

/** Drafts a tool's entry. Whether it is a source or a sink depends on its name alone. */
export function guessEntry(name: string, usage: ToolUsage): Guess[] {
  const role = toolRoleOf(name);
  return [OUTPUT[role], guessState(name, role, usage), guessGate(role, usage)].filter((guess) => guess !== undefined);
}

function guessState(name: string, role: ToolRole, usage: ToolUsage): Guess | undefined {
  const subject = subjectOf(name);
  if (!subject || (role !== "reads" && role !== "changes" && role !== "remembers")) return undefined;
  const path = pathsOf(usage).find((each) => !each.includes(".") && STATE_KEY.test(lastWord(each)));
  if (!path) return undefined;
  const key = `${subject}:{${path}}`;
  return role === "reads"
    ? { keys: { reads: key }, why: "it reads what another tool stores" }
    : { keys: { writes: key }, why: "it stores what another tool reads" };
}

function guessGate(role: ToolRole, usage: ToolUsage): Guess | undefined {
  if (role === "runs") return { keys: { within: "any", action: "ask" }, why: "it runs code, which can do anything" };
  if (role === "unknown") return { keys: { sensitive: true }, why: "remove this if the tool only reads" };
  if (role !== "sends" && role !== "changes" && role !== "fetches") return undefined;
  const targets = pathsOf(usage).filter((path) => isTarget(path, usage));
  if (targets.length === 0) {
    const seen = usage.arguments.size > 0 ? "no argument looks like a target" : "no arguments were recorded";
    return { keys: { sensitive: true }, why: `it acts, and ${seen}; a guard would interrupt less` };
  }
  const prose = role === "sends" ? pathsOf(usage).filter((path) => PROSE.test(lastWord(path))) : [];
  const guard = Object.fromEntries([
    ...targets.map((path) => [path, "trusted"]),
    ...prose.map((path) => [path, { from: "trusted", only: "url" }]),
  ]);
  return {
    keys: { guard },
    why: `these arguments seem to choose its target${prose.length > 0 ? " or carry links" : ""}`,
  };
}

function isTarget(path: string, usage: ToolUsage): boolean {
  const kinds = [...(usage.arguments.get(path) ?? [])];
  if (kinds.includes("boolean") || PROSE.test(lastWord(path))) return false;
  const words = wordsOfName(path.slice(path.lastIndexOf(".") + 1));
  const named =
    TARGET.test(words.at(-1) ?? "") ||
    (/^(?:name|number)$/.test(words.at(-1) ?? "") && TARGET.test(words.at(-2) ?? ""));
  return named || (kinds.length > 0 && kinds.every((kind) => IDENTIFIER_KINDS.has(kind)));
}

/** Sorted, so that the draft doesn't depend on the order of the input. */
function pathsOf(usage: ToolUsage): string[] {
  return [...usage.arguments.keys()].sort();
}

function lastWord(path: string): string {
  return wordsOfName(path).at(-1) ?? "";
}
