import type { Decision } from "../decision/decision.js";
import type { Unseen } from "../decision/evidence.js";
import type { GuardFinding } from "../decision/findings.js";
import { judgeGuard } from "../decision/rules/origin.js";
import { unknown } from "../decision/ruling.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";

/** The gate's decision on an answer's links. `block` means that some are removed. It holds no content. */
export interface AnswerDecision extends Pick<Decision, "verdict" | "rule" | "enforced" | "reason" | "origins"> {
  /**
   * The event in which a removed link first stood. If that is a result that has no event yet, it is the result's call.
   */
  readonly source?: number | undefined;
  readonly findings: readonly GuardFinding[];
}

/** The policy's guard on answers, under the name that reasons and findings give it. */
export function answerGuardOf(policy: Policy): Guard | undefined {
  return policy.answerLinks && { ...policy.answerLinks, path: "answer.links" };
}

/** Judges the links of an exposed conversation's answer by the rule `origin`. */
export function decideAnswer(
  policy: Policy,
  guard: Guard,
  findings: readonly GuardFinding[],
  unseen: Readonly<Unseen> | undefined,
): AnswerDecision {
  const evidence = { exposed: true, findings, unseen: unseen ?? { origins: false, echoes: false } };
  const objection = judgeGuard(guard, evidence, { policy, action: "block", requested: true });
  const doubt = unseen?.events ? unknown("events are missing from the recording") : undefined;
  const { argument: _, ...ruling } = objection ?? doubt ?? { verdict: "allow", reason: "every link passes" };
  return { ...ruling, enforced: policy.mode === "enforce", findings };
}

/** The decision on an answer that the gate failed on. */
export function failedAnswer(policy: Policy): AnswerDecision {
  const reason = "the gate failed while checking the answer";
  return { verdict: "block", rule: "error", reason, enforced: policy.mode === "enforce", findings: [] };
}
