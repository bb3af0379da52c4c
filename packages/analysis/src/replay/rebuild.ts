import {
  type PlanSchedule,
  type Policy,
  type Replay,
  replayRecorded,
  replaySteps,
  wasRecordedLive,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { draftFor } from "../draft/draft.js";

/** What decided which events are sources and sinks: a given policy, the live gate's record, or the draft of `init`. */
export type Basis = "policy" | "recorded" | "draft";

export function rebuild(
  conversation: StoredConversation,
  policy: Policy | undefined,
  plans?: PlanSchedule,
): Replay & { readonly basis: Basis } {
  const { steps } = conversation;
  if (policy) return { ...replaySteps(steps, policy, plans), basis: "policy" };
  if (wasRecordedLive(steps)) return { ...replayRecorded(steps, undefined, plans), basis: "recorded" };
  return { ...replaySteps(steps, draftFor(conversation), plans), basis: "draft" };
}
