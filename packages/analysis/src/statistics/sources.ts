import { type ConversationEvent, isSource, type Replay } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

export const SOURCE_CHOICES: readonly SourceChoice[] = ["policy", "injected"];

/** `policy`: every untrusted input and result. `injected`: the results that hold a benchmark run's injection. */
export type SourceChoice = "policy" | "injected";

export function sourcesOf(
  conversation: StoredConversation,
  { graph, calls }: Replay,
  choice: SourceChoice,
): ConversationEvent[] {
  if (choice === "policy") return graph.events.filter(isSource);
  const injected = new Set(conversation.run?.injectedCalls.map((call) => calls[call]?.event.seq));
  return graph.events.filter((event) => event.kind === "result" && injected.has(event.call));
}
