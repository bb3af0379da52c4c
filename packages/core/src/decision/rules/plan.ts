import { someOf } from "../../text/some-of.js";
import type { Evidence } from "../evidence.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";

/** Stops a call that fits no open step of the plan in force. */
export function planRule(evidence: Evidence, { tool }: RuleContext): Ruling | undefined {
  const { match, unseen } = evidence;
  if (!match || match.step || !needsStep(evidence)) return undefined;
  // The missing event may be the one that the call's step was waiting for.
  if (unseen.events) return unknown("the recording lacks events that the plan's order depends on");
  const open = match.open.length > 0 ? `the open steps are ${someOf(match.open)}` : "no step is open";
  const reason = `it fits no step of the plan ${JSON.stringify(match.plan.name)}, where ${open}`;
  return { verdict: tool.action, rule: "plan", reason };
}

export function needsStep({ call, match }: Evidence): boolean {
  return match !== undefined && (match.plan.covers === "all" || call.sensitive);
}

/** A call's step decides which guards apply. So if the recording doesn't show the step, no rule can be trusted. */
export function doubtAboutStep({ planMissing, match }: Evidence): Ruling | undefined {
  if (planMissing) return unknown("it ran under a plan that wasn't given");
  if (!match?.uncertain) return undefined;
  return unknown("the recording doesn't show whether the call has its step's fixed values");
}
