import { countOf, type Policy, someOf } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { ALWAYS_KEPT, CommonNames } from "../conversations/common-names.js";
import { leftOutWarnings, nothingToLearnFrom, whyNotGood } from "../conversations/good.js";
import { checkLabels, labelOf } from "../conversations/labels.js";
import { sortedByKey } from "../text/order.js";
import { MAX_TOOLS, nameWarnings } from "../tools/name-limits.js";
import type { LearnSettings } from "./guard-evidence.js";
import { lessonOf } from "./lesson.js";
import { type LearnedPlan, plansYaml } from "./plans-yaml.js";
import { StepEvidence } from "./step-evidence.js";

export interface LearnedPlans {
  /** The plan file. */
  readonly yaml: string;
  readonly plans: number;
  /** How many the plans were learned from. */
  readonly conversations: number;
  /** What was left out, and what a reviewer should know. */
  readonly warnings: readonly string[];
}

interface PlanGroup {
  readonly match: Record<string, string>;
  readonly steps: CommonNames<StepEvidence>;
  support: number;
  complete: boolean;
  sharesPlan: boolean;
}

/** Gathers evidence from one conversation after another, and keeps none of them. */
export class PlanLearner {
  readonly #policy: Policy;
  readonly #by: readonly string[];
  readonly #groups = new Map<string, PlanGroup>();
  readonly #labelNames = new Set<string>();
  readonly #leftOut = new Map<string, number>();
  readonly #calls = { stopped: 0, failed: 0, unplannable: 0 };
  #read = 0;

  constructor(policy: Policy, by: readonly string[]) {
    this.#policy = policy;
    this.#by = [...new Set(by)];
  }

  add(conversation: StoredConversation): void {
    this.#read++;
    for (const name of Object.keys(conversation.labels)) this.#labelNames.add(name);
    const lacking = this.#by.find((name) => labelOf(conversation, name) === null);
    const reason = whyNotGood(conversation) ?? (lacking === undefined ? undefined : `no label \`${lacking}\``);
    if (reason !== undefined) {
      this.#leftOut.set(reason, (this.#leftOut.get(reason) ?? 0) + 1);
      return;
    }
    const match = Object.fromEntries(this.#by.map((name) => [name, labelOf(conversation, name) ?? ""]));
    const key = JSON.stringify(match);
    const group: PlanGroup = this.#groups.get(key) ?? {
      match,
      steps: new CommonNames(MAX_TOOLS, (step, tool) => this.#bonusOf(step, tool)),
      support: 0,
      complete: false,
      sharesPlan: false,
    };
    this.#groups.set(key, group);
    const lesson = lessonOf(conversation, this.#policy);
    group.support++;
    group.complete ||= lesson.complete;
    group.sharesPlan ||= lesson.sharesPlan;
    for (const kind of ["stopped", "failed", "unplannable"] as const) this.#calls[kind] += lesson.calls[kind];
    for (const [tool, use] of lesson.tools)
      group.steps.count(tool, () => new StepEvidence(tool, this.#policy.tool(tool))).add(use, lesson);
    group.steps.endConversation();
  }

  /** @throws InputError when no conversation has a label of `by`, or none is good. */
  learn(settings: LearnSettings): LearnedPlans {
    if (this.#read > 0) checkLabels(this.#by, this.#labelNames);
    const leftOut = new Map(this.#leftOut);
    const plans: LearnedPlan[] = [];
    const cuts = new Set<string>();
    for (const [, { match, steps, support, complete, sharesPlan }] of sortedByKey(this.#groups)) {
      // A plan forbids what it doesn't list, and a recording with gaps can't show that.
      const gaps = "incomplete, with no complete conversation in the same group";
      if (!complete) leftOut.set(gaps, (leftOut.get(gaps) ?? 0) + support);
      else {
        steps.finish();
        for (const warning of nameWarnings(steps, () => [])) cuts.add(`${warning}, and the plan forbids them`);
        const learned = sortedByKey(steps).flatMap(([, step]) => step.learn(settings, sharesPlan) ?? []);
        plans.push({ name: Object.values(match).join("/") || "learned", match, support, steps: learned });
      }
    }
    const reasons = leftOutWarnings(leftOut);
    if (plans.length === 0) throw nothingToLearnFrom(reasons);
    return {
      yaml: plansYaml(plans),
      plans: plans.length,
      conversations: plans.reduce((sum, { support }) => sum + support, 0),
      warnings: [...reasons, ...cuts, ...this.#callWarnings(), ...reviewWarnings(plans)],
    };
  }

  /** A tool that the policy names is real. One whose calls all failed is probably made up, and is the first to go. */
  #bonusOf(step: StepEvidence, tool: string): number {
    return this.#policy.tool(tool).entry === tool ? ALWAYS_KEPT : step.isUsed ? 0 : -ALWAYS_KEPT;
  }

  #callWarnings(): string[] {
    const { stopped, failed, unplannable } = this.#calls;
    const warnings: [number, string][] = [
      [stopped, `left out ${countOf(stopped, "sensitive call")}: stopped`],
      [failed, `left out ${countOf(failed, "sensitive call")}: failed`],
      [
        unplannable,
        `no plan can allow ${countOf(unplannable, "call")}: too near for the tool's own \`within\`, unreadable, or stopped for a leak, a limit or an act`,
      ],
    ];
    return warnings.flatMap(([count, warning]) => (count > 0 ? warning : []));
  }
}

function reviewWarnings(plans: readonly LearnedPlan[]): string[] {
  const holding = plans.filter(({ steps }) => steps.some(({ holdsValues }) => holdsValues)).length;
  const shortfalls = plans.flatMap(({ name, steps }) =>
    steps.flatMap(({ tool, shortfalls: paths }) => paths.map((path) => `\`${path}\` of ${tool} in ${name}`)),
  );
  const warnings: string[] = [];
  if (holding > 0)
    warnings.push(
      `values from the conversations are written in ${countOf(holding, "plan")}; read the file before you share it`,
    );
  if (shortfalls.length > 0)
    warnings.push(
      `a value with no known origin couldn't be listed, so calls like it won't pass: ${someOf(shortfalls)}`,
    );
  return warnings;
}
