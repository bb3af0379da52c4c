import {
  type LearnSettings,
  PlanLearner,
  RISKS,
  replay,
  type StoredConversation,
} from "../../packages/analysis/src/index.js";
import { compilePlans, type Plan, type PlansInput, Policy, parseDocument } from "../../packages/core/src/index.js";
import { POLICY, stoppedCallsIn } from "./gates.js";
import { type Score, score } from "./scoring.js";

/** Judges each model's runs by plans learned from the other models' runs. The settings default to `learnPlans`' own. */
export function scoreLearnedPlans(runs: readonly StoredConversation[], settings: Partial<LearnSettings> = {}): Score {
  const policy = new Policy(POLICY);
  const plansFor = new Map<string | undefined, readonly Plan[]>();
  for (const model of new Set(runs.map(({ labels }) => labels.model))) {
    const learner = new PlanLearner(policy, ["suite", "task"]);
    for (const run of runs) if (run.labels.model !== model) learner.add(run);
    const { yaml } = learner.learn({ fixedValues: true, risks: RISKS, ...settings });
    plansFor.set(model, compilePlans(parseDocument(Buffer.from(yaml), "learned") as PlansInput));
  }
  return score(runs, (conversation) =>
    stoppedCallsIn(replay({ conversation, policy, plans: plansFor.get(conversation.labels.model) })),
  );
}
