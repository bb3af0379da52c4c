import { Policy, type Replay, replayRecorded, replaySteps, wasRecordedLive } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";

/** What told sources and sinks from other events: a given policy, the live gate's record, or the worst case. */
export type Basis = "policy" | "recorded" | "assumed";

/** With no entries, every tool is untrusted and sensitive. */
const WORST_CASE = new Policy({ version: 1 });

export function rebuild({ steps }: StoredConversation, policy: Policy | undefined): Replay & { readonly basis: Basis } {
  if (policy) return { ...replaySteps(steps, policy), basis: "policy" };
  if (wasRecordedLive(steps)) return { ...replayRecorded(steps), basis: "recorded" };
  return { ...replaySteps(steps, WORST_CASE), basis: "assumed" };
}
