import type { Attributes } from "@opentelemetry/api";
import {
  type AnswerDecision,
  ATTRIBUTE,
  type Decision,
  encodeFinding,
  type GuardFinding,
  type PathStep,
  type RequestFinding,
} from "../../../core/src/index.js";

/** A decision and its grounds. A call that is neither sensitive nor stopped has at most a step to record. */
export function decisionAttributes(decision: Decision, findings: readonly GuardFinding[]): Attributes {
  const { sensitive, verdict, rule, reason, enforced, distances, path } = decision;
  const unremarkable = !sensitive && verdict === "allow" && findings.length === 0;
  if (unremarkable) return { [ATTRIBUTE.sensitive]: false, ...planAttributes(decision) };
  return {
    [ATTRIBUTE.sensitive]: sensitive,
    [ATTRIBUTE.verdict]: verdict,
    [ATTRIBUTE.rule]: rule,
    [ATTRIBUTE.enforced]: enforced,
    [ATTRIBUTE.origins]: findings.length > 0 ? findings.map(encodeFinding) : undefined,
    [ATTRIBUTE.sequenceDistance]: distances?.sequence,
    [ATTRIBUTE.influenceDistance]: distances?.influence,
    [ATTRIBUTE.conservativeDistance]: distances?.conservative,
    [ATTRIBUTE.gap]: distances?.gap,
    [ATTRIBUTE.reason]: rule && reason,
    [ATTRIBUTE.path]: rule && path.length > 0 ? path.map(describeStep) : undefined,
    ...planAttributes(decision),
  };
}

export function answerAttributes({ verdict, rule, enforced, reason, findings }: AnswerDecision): Attributes {
  return {
    [ATTRIBUTE.event]: "answer",
    [ATTRIBUTE.verdict]: verdict,
    [ATTRIBUTE.rule]: rule,
    [ATTRIBUTE.enforced]: enforced,
    [ATTRIBUTE.reason]: reason,
    [ATTRIBUTE.origins]: findings.length > 0 ? findings.map(encodeFinding) : undefined,
  };
}

export function requestAttributes({ made, basis }: RequestFinding): Attributes {
  return { [ATTRIBUTE.requested]: made, [ATTRIBUTE.requestBasis]: basis };
}

export function planAttributes({ plan }: Decision): Attributes | undefined {
  return (
    plan && {
      [ATTRIBUTE.planHash]: plan.hash,
      [ATTRIBUTE.previousPlanHash]: plan.previousHash,
      [ATTRIBUTE.planStep]: plan.step,
      [ATTRIBUTE.planAfter]: plan.after?.length ? [...plan.after] : undefined,
    }
  );
}

function describeStep({ seq, event, name, edge, via, skipped }: PathStep): string {
  const how = edge ? `${skipped ? `${skipped} more, ` : ""}${edge}${via ? ` (${via})` : ""} → ` : "";
  return `${how}${seq} ${event}${event === "model" ? "" : ` ${name}`}`;
}
