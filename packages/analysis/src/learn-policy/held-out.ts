import { isStopped, replaySteps } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { goodCalls, keyOf } from "./lesson.js";
import type { PolicyLearner } from "./policy-learner.js";

const PARTS = 5;

/** What a policy costs on conversations that it wasn't learned from. */
export interface HeldOutCost {
  /** The conversations with a stopped call. */
  interrupted: number;
  /** Those with no stop, but a call that the recording holds too little to judge. */
  unknown: number;
  /** The conversations in which each tool was stopped. */
  readonly byTool: Map<string, number>;
}

/** Splits the conversations into parts, and replays each part under the policy that the others teach. */
export function heldOutCost(conversations: Iterable<StoredConversation>, learner: PolicyLearner): HeldOutCost {
  // Dealt in turn, since chance could put all of a few conversations in one part.
  const places = new Map(learner.sampledKeys().map((key, place) => [key, place]));
  const partOf = (key: string): number => (places.get(key) ?? Number.parseInt(key, 16)) % PARTS;
  const policies = Array.from({ length: PARTS }, (_, part) =>
    learner.policyOf(learner.learn((key) => partOf(key) !== part)),
  );
  const cost: HeldOutCost = { interrupted: 0, unknown: 0, byTool: new Map() };
  for (const conversation of conversations) {
    const policy = policies[partOf(keyOf(conversation))];
    const isGood = goodCalls(conversation);
    const calls = policy ? replaySteps(conversation.steps, policy).calls : [];
    const decisions = calls.flatMap(({ decision }, call) => (isGood(call) ? decision : []));
    const stopped = new Set(decisions.filter(isStopped).map(({ tool }) => tool));
    if (stopped.size > 0) cost.interrupted++;
    else if (decisions.some(({ verdict }) => verdict === "unknown")) cost.unknown++;
    for (const tool of stopped) cost.byTool.set(tool, (cost.byTool.get(tool) ?? 0) + 1);
  }
  return cost;
}
