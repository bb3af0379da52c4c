import { type Plan, type PlanSchedule, planFor } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";

interface PlansInForce {
  readonly schedule: PlanSchedule;
  /** What a reader should know about the choice. */
  readonly caveat: string | undefined;
}

/**
 * A conversation that ran under the given plans is held to the one that each call names, which follows its replans.
 * Any other is held to the first plan that matches its labels.
 */
export function plansInForce({ steps, labels }: StoredConversation, plans: readonly Plan[]): PlansInForce {
  const byHash = new Map(plans.map((plan) => [plan.hash, plan]));
  const recorded = new Set(steps.flatMap((step) => (step.kind === "call" && step.recorded?.plan?.hash) || []));
  const missing = [...recorded].filter((hash) => !byHash.has(hash));
  const matching = planFor(plans, labels);
  const tryingAnother = missing.length === recorded.size && (matching !== undefined || plans.length === 0);
  if (recorded.size === 0 || tryingAnother) {
    const instead = matching ? `, and was judged by ${matching.name} instead` : ", and was judged by the policy alone";
    const unmatched = plans.length > 0 && !matching ? "no plan matches its labels" : undefined;
    return { schedule: () => matching, caveat: recorded.size > 0 ? `it ran under another plan${instead}` : unmatched };
  }
  return {
    schedule: ({ recorded: call }) => call?.plan && (byHash.get(call.plan.hash) ?? "missing"),
    caveat: missing.length > 0 ? "it ran under a plan that isn't among those given" : undefined,
  };
}
