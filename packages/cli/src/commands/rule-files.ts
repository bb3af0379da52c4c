import type { Plan, Policy } from "../../../core/src/index.js";
import { loadPlans, loadPolicy } from "../../../instrumentation/src/index.js";

/** The flags that name a command's policy and plans. */
export interface RuleFiles {
  readonly policy?: string;
  readonly plan?: string;
}

export interface Rules {
  readonly policy: Policy | undefined;
  readonly plans: readonly Plan[] | undefined;
}

/** @throws ConfigError */
export function loadRules({ policy, plan }: RuleFiles): Rules {
  return {
    policy: policy === undefined ? undefined : loadPolicy(policy),
    plans: plan === undefined ? undefined : loadPlans(plan),
  };
}
