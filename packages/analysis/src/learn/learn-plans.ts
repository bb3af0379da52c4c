import type { Policy } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { ShuffledSpool } from "../conversations/shuffled-spool.js";
import { type LearnedPlans, PlanLearner } from "./plan-learner.js";
import { RISKS } from "./risk.js";

interface LearnOptions {
  /** The warnings of a stream from `readConversations` become part of the result's. */
  readonly conversations: ConversationSource;
  readonly policy: Policy;
  /** Conversations that agree in these labels share a plan. Default: one plan for all. */
  readonly by?: readonly string[] | undefined;
  /** False keeps every argument's value out of the plans. Default: true. */
  readonly fixedValues?: boolean | undefined;
}

/**
 * Learns a plan for each group of good conversations.
 *
 * ```ts
 * const { yaml, warnings } = await learnPlans({ conversations, policy, by: ["task"] });
 * ```
 *
 * @throws InputError when no conversation has a label of `by`, or none is good.
 */
export async function learnPlans({
  conversations,
  policy,
  by = [],
  fixedValues = true,
}: LearnOptions): Promise<LearnedPlans> {
  const learner = new PlanLearner(policy, by);
  // Where there are too many tools to keep, the spool's order makes the plans the same in any order of input.
  const spool = new ShuffledSpool<StoredConversation>();
  try {
    for await (const conversation of conversations) spool.add(conversation);
    for (const conversation of spool) learner.add(conversation);
  } finally {
    spool.close();
  }
  const learned = learner.learn({ fixedValues, risks: RISKS });
  return { ...learned, warnings: [...(conversations.warnings ?? []), ...learned.warnings] };
}
