import { CommonNames } from "../conversations/common-names.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { ShuffledSpool } from "../conversations/shuffled-spool.js";
import { bonusOfPath, MAX_PATHS, MAX_TOOLS, nameWarnings } from "../tools/name-limits.js";
import { type ToolUsage, usagesIn } from "./tool-usage.js";

interface TalliedUsage extends ToolUsage {
  readonly arguments: CommonNames<Set<string>>;
}

interface Tally {
  readonly conversations: number;
  readonly usages: ReadonlyMap<string, ToolUsage>;
  /** Which names there was no room for. */
  readonly warnings: readonly string[];
}

/** Adds up what the conversations did with each tool, in bounded memory, and the same in any order of input. */
export async function tallyUsages(conversations: ConversationSource): Promise<Tally> {
  const spool = new ShuffledSpool<{ id: string; usages: ReadonlyMap<string, ToolUsage> }>();
  const tools = new CommonNames<TalliedUsage>(MAX_TOOLS);
  try {
    for await (const conversation of conversations)
      spool.add({ id: conversation.id, usages: usagesIn(conversation, Number.POSITIVE_INFINITY) });
    for (const { usages } of spool) {
      for (const [name, usage] of usages) addTo(tools.count(name, newUsage), usage);
      tools.endConversation();
    }
  } finally {
    spool.close();
  }
  tools.finish();
  for (const usage of tools.values()) usage.arguments.finish();
  return { conversations: spool.size, usages: tools, warnings: nameWarnings(tools, (usage) => [usage.arguments]) };
}

function newUsage(): TalliedUsage {
  return { calls: 0, arguments: new CommonNames(MAX_PATHS, (_, path) => bonusOfPath(path)) };
}

function addTo(total: TalliedUsage, usage: ToolUsage): void {
  total.calls += usage.calls;
  for (const [path, kinds] of usage.arguments) {
    const all = total.arguments.count(path, () => new Set());
    for (const kind of kinds) all.add(kind);
  }
  total.arguments.endConversation();
}
