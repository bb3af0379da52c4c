import { type AnswerDecision, answerGuardOf, decideAnswer, failedAnswer } from "../answers/answer-decision.js";
import type { Bookkeeper } from "../bookkeeper.js";
import { unknown } from "../decision/ruling.js";
import type { Policy } from "../policy/policy.js";
import type { ReplayedAnswer } from "./replayed.js";
import type { AnswerStep } from "./steps.js";

/** Judges an answer by what the live gate found in it. Under the live gate's own policy, that gives its verdict. */
export function judgeRecordedAnswer(
  { recorded }: AnswerStep,
  policy: Policy,
  { log, unseen }: Pick<Bookkeeper, "log" | "unseen">,
): AnswerDecision | undefined {
  const guard = answerGuardOf(policy);
  if (!guard || !recorded) return undefined;
  if (recorded.failed) return failedAnswer(policy);
  if (recorded.policyHash === policy.hash) return decideAnswer(policy, guard, recorded.findings, undefined);
  if (log.exposedByNextTurn) return decideAnswer(policy, guard, recorded.findings, unseen);
  const doubt = unknown("the recording doesn't show whether untrusted content precedes the answer");
  return unseen.events ? { ...doubt, enforced: policy.mode === "enforce", findings: [] } : undefined;
}

export function replayedAnswer(
  step: AnswerStep,
  decision: AnswerDecision | undefined,
  { turns }: Bookkeeper["log"],
): ReplayedAnswer[] {
  return decision ? [{ step, turn: turns, decision }] : [];
}
