import type { Attributes, AttributeValue } from "@opentelemetry/api";
import {
  type AnswerDecision,
  ATTRIBUTE,
  type Decision,
  type Distances,
  encodeFinding,
  type GuardFinding,
  type PathStep,
} from "../../../core/src/index.js";

/** A span, or anything else that takes attributes one by one. */
type AttributeTaker = { setAttribute(name: string, value: AttributeValue): unknown };

/** A decision and its grounds. A call that is neither sensitive nor stopped has at most a step to record. */
export function setDecision(span: AttributeTaker, decision: Decision, findings: readonly GuardFinding[]): void {
  const { sensitive, verdict, rule, reason, enforced, distances, path } = decision;
  span.setAttribute(ATTRIBUTE.sensitive, sensitive);
  if (sensitive || verdict !== "allow" || findings.length > 0) {
    span.setAttribute(ATTRIBUTE.verdict, verdict);
    if (rule) span.setAttribute(ATTRIBUTE.rule, rule);
    span.setAttribute(ATTRIBUTE.enforced, enforced);
    setFindings(span, findings);
    if (distances) setDistances(span, distances);
    if (rule) span.setAttribute(ATTRIBUTE.reason, reason);
    if (rule && path.length > 0) span.setAttribute(ATTRIBUTE.path, path.map(describeStep));
  }
  setPlan(span, decision);
}

/** What a replay needs of a call that was rebuilt from a history. It has no verdict, since it isn't happening now. */
export function setRebuiltDecision(span: AttributeTaker, decision: Decision, findings: readonly GuardFinding[]): void {
  span.setAttribute(ATTRIBUTE.sensitive, decision.sensitive);
  setFindings(span, findings);
  setPlan(span, decision);
}

/** What `setDecision` would put on a span. */
export function decisionAttributes(decision: Decision, findings: readonly GuardFinding[]): Attributes {
  const attributes: Attributes = {};
  setDecision({ setAttribute: (name, value) => Reflect.set(attributes, name, value) }, decision, findings);
  return attributes;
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

function setFindings(span: AttributeTaker, findings: readonly GuardFinding[]): void {
  if (findings.length > 0) span.setAttribute(ATTRIBUTE.origins, findings.map(encodeFinding));
}

function setDistances(span: AttributeTaker, { sequence, influence, conservative, gap }: Distances): void {
  span.setAttribute(ATTRIBUTE.sequenceDistance, sequence);
  span.setAttribute(ATTRIBUTE.influenceDistance, influence);
  span.setAttribute(ATTRIBUTE.conservativeDistance, conservative);
  span.setAttribute(ATTRIBUTE.gap, gap);
}

function setPlan(span: AttributeTaker, { plan }: Decision): void {
  if (!plan) return;
  span.setAttribute(ATTRIBUTE.planHash, plan.hash);
  if (plan.previousHash !== undefined) span.setAttribute(ATTRIBUTE.previousPlanHash, plan.previousHash);
  if (plan.step !== undefined) span.setAttribute(ATTRIBUTE.planStep, plan.step);
  if (plan.after?.length) span.setAttribute(ATTRIBUTE.planAfter, [...plan.after]);
}

function describeStep({ seq, event, name, edge, via, skipped }: PathStep): string {
  const how = edge ? `${skipped ? `${skipped} more, ` : ""}${edge}${via ? ` (${via})` : ""} → ` : "";
  return `${how}${seq} ${event}${event === "model" ? "" : ` ${name}`}`;
}
