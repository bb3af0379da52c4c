import { countOf, plainText } from "../../../core/src/index.js";
import { InputError } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { toFlowYaml } from "../text/yaml-text.js";
import { isShell } from "../tools/tool-role.js";
import { canBeListed, type DraftedTool, draftTools } from "./draft.js";
import type { Guess } from "./guess-entry.js";
import { tallyUsages } from "./tally-usages.js";
import type { ToolUsage } from "./tool-usage.js";

interface DraftOptions {
  readonly conversations: ConversationSource;
}

/**
 * Drafts a policy in observe mode from the tools, arguments and schemas seen, as commented YAML.
 *
 * ```ts
 * await writeFile("policy.yaml", await draftPolicy({ conversations: readConversations({ inputs: ["traces/"] }) }));
 * ```
 *
 * @throws InputError when the conversations have no tool.
 */
export async function draftPolicy({ conversations }: DraftOptions): Promise<string> {
  const { conversations: count, usages, warnings } = await tallyUsages(conversations);
  const read = countOf(count, "conversation");
  if (usages.size === 0 && warnings.length === 0)
    throw new InputError(`no tool appears in the input's ${read}, so there is nothing to draft`);
  const unlisted = [...usages.keys()].filter((name) => !canBeListed(name));
  return [
    `# Drafted by spangate init from ${read}. Each line marked "guess" comes from names and`,
    "# arguments alone: check it, then see what it would stop with `spangate replay`.",
    ...(runsCommands(usages)
      ? ["# For a coding agent, `extends: [coding]` reads each shell command, and asks far less than this draft."]
      : []),
    "version: 1",
    "mode: observe # records verdicts and stops nothing; change it to enforce when replay looks right",
    "inputs:",
    "  user: trusted # guess: say untrusted if the public can write to this agent",
    "",
    "# A tool with no entry is untrusted and sensitive.",
    ...unlisted.map((name) => `# Left out, because its name would be a pattern: ${toFlowYaml(name.slice(0, 80))}`),
    ...warnings.map((warning) => `# Incomplete: ${plainText(warning)}`),
    usages.size > 0 ? "tools:" : "tools: {}",
    ...draftTools(usages).flatMap(toolLines),
    "",
  ].join("\n");
}

function runsCommands(usages: ReadonlyMap<string, ToolUsage>): boolean {
  return [...usages].some(([name, usage]) => isShell(name, [...usage.arguments.keys()]));
}

function toolLines({ name, calls, guesses }: DraftedTool): string[] {
  return [
    `  ${toFlowYaml(name)}: # ${calls > 0 ? countOf(calls, "call") : "offered, never called"}`,
    ...guesses.flatMap(guessLines),
  ];
}

function guessLines({ keys: { guard, ...keys }, why }: Guess): string[] {
  const lines = (members: object, indent: string): string[] =>
    Object.entries(members).map(([key, value]) => `${indent}${toFlowYaml(key)}: ${toFlowYaml(value)}`);
  const [first, ...rest] = guard ? ["    guard:", ...lines(guard, "      ")] : lines(keys, "    ");
  return [`${first} # guess: ${why}`, ...rest];
}
