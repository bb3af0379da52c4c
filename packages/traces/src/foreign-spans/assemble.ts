import { type Activity, descendants, mayBeSameCall, type Part } from "../../../transcript/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import type { Tally } from "./left-out.js";
import { toConversation } from "./to-conversation.js";

/** What becomes of a group of parts. */
export interface Assembled {
  readonly conversation?: StoredConversation;
  readonly tally: Tally;
}

/** Undefined when spangate's own spans hold all of it. */
export function assemble(id: string, group: readonly Part[]): Assembled | undefined {
  const ownCalls = group.flatMap((part) => part.ownCalls ?? []);
  const { conversation, structuredOutputs } = toConversation(id, group, (call) =>
    ownCalls.some((own) => mayBeSameCall(own, call)),
  );
  const kept: Assembled = { conversation, tally: ["structuredOutputs", structuredOutputs] };
  if (conversation.steps.some(({ kind }) => kind === "call")) return kept;
  if (group.some((part) => part.ownCalls)) return undefined;
  const activities = descendants(group.flatMap(({ roots }) => roots)).map(({ activity }) => activity);
  if (activities.some(({ history, calls }) => history ?? calls)) return kept;
  return { tally: [activities.some(({ kind }) => kind === "model") ? "noContent" : "noActivity", activities.length] };
}

/** The one span of a group that nothing ties to any other. */
export function strayOf([part, other]: readonly Part[]): Activity | undefined {
  return part?.lone && part.conversationId === undefined && !other ? part.roots[0]?.activity : undefined;
}

/** Where a service's model spans and tool spans both stray, a stray is a piece of a conversation, not a short one. */
export function judgeStray(stray: Assembled, kindsInService: ReadonlySet<string>): Assembled {
  return kindsInService.has("model") && kindsInService.has("tool") ? { tally: ["scattered", 1] } : stray;
}
