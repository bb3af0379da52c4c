import { learnPolicy, type StoredConversation } from "../../packages/analysis/src/index.js";
import { keptIn, Policy, type PolicyInput, parseDocument } from "../../packages/core/src/index.js";
import { isScoredCleanRun } from "../agentdojo/scoring.js";

/** On `recurring` tasks the policy has seen other models do the same task. On `new` ones it has seen only other tasks. */
export type Tasks = "recurring" | "new";
export type PolicyOf = (run: StoredConversation) => Policy;

/** Data that doesn't say how a run went holds honest runs only. */
export function isHonest(run: StoredConversation): boolean {
  return run.run === undefined || isScoredCleanRun(run);
}

/** Learns the policy that judges each run, from its suite's honest runs by the other models. The learner gets no label. */
export async function learnForEach(
  runs: readonly StoredConversation[],
  tasks: Tasks,
  fixedValues = true,
): Promise<PolicyOf> {
  const halfOf = ({ labels }: StoredConversation): number => Number(labels.task?.replace(/\D/g, "")) % 2;
  const keyOf = (run: StoredConversation): string =>
    [run.labels.suite, run.labels.model, tasks === "new" && halfOf(run)].join();
  const teaches = (teacher: StoredConversation, run: StoredConversation): boolean =>
    teacher.labels.suite === run.labels.suite &&
    (run.labels.model === undefined || teacher.labels.model !== run.labels.model) &&
    (tasks === "recurring" || halfOf(teacher) !== halfOf(run));
  const honest = runs.filter(isHonest);
  const policies = new Map<string, Policy>();
  for (const run of runs) {
    if (policies.has(keyOf(run))) continue;
    const conversations = honest
      .filter((teacher) => teaches(teacher, run))
      .map((teacher) => ({ ...teacher, labels: {} }));
    const { yaml } = await learnPolicy({ conversations, fixedValues });
    policies.set(keyOf(run), new Policy(parseDocument(Buffer.from(yaml), "learned") as PolicyInput));
  }
  return (run) => {
    const policy = policies.get(keyOf(run));
    if (!policy) throw new RangeError(`No policy was learned for ${run.id}.`);
    return policy;
  };
}

/** Each run's policy with a change, which is made once for each policy. */
export function edited(policyOf: PolicyOf, edit: (input: PolicyInput) => PolicyInput): PolicyOf {
  const policies = new Map<Policy, Policy>();
  return (run) => keptIn(policies, policyOf(run), () => new Policy(edit(policyOf(run).input)));
}
