import { checksBasis } from "../checks/call-checks.js";
import { guardsUnder } from "../plan/fixed-arguments.js";
import type { PlanMatch } from "../plan/progress.js";
import { entryFor } from "../policy/cases.js";
import type { Policy } from "../policy/policy.js";
import type { Decision } from "./decision.js";
import type { Evidence } from "./evidence.js";
import { actRule } from "./rules/act.js";
import { distanceRule } from "./rules/distance.js";
import { errorRule } from "./rules/error.js";
import { leakRule } from "./rules/leak.js";
import { limitRule } from "./rules/limit.js";
import { missingEventsRule } from "./rules/missing-events.js";
import { originRule } from "./rules/origin.js";
import { doubtAboutStep, needsStep, planRule } from "./rules/plan.js";
import { requestRule } from "./rules/request.js";
import { firstObjection, type RuleContext, type Ruling, unknown } from "./ruling.js";

/** In the order in which they are asked. Each returns undefined if it has no objection to the call. */
const RULES = [
  errorRule,
  limitRule,
  planRule,
  originRule,
  requestRule,
  leakRule,
  actRule,
  distanceRule,
  missingEventsRule,
];

const NOT_SENSITIVE = "the tool is not sensitive";
const NO_CASE = "the recording doesn't show which of the tool's cases the call fits";
const UNLISTED = " (the tool is unlisted in the policy, so it counts as sensitive)";

/** The first rule that stops the call decides. If none does but one can't tell, the verdict is `unknown`. */
export function decide(policy: Policy, evidence: Evidence): Decision {
  const { call, graph, match } = evidence;
  const whole = policy.tool(call.tool);
  const checks = evidence.checks?.basis === checksBasis(policy, match?.step) ? evidence.checks : undefined;
  const tool = checks ? entryFor(whole, checks.case) : whole;
  const guards = guardsUnder(tool, match?.step);
  const { sensitive } = call;
  const enforced = tool.mode === "enforce";
  const isChecked = sensitive || guards.length > 0 || tool.maxCalls !== undefined;
  if (!isChecked && !needsStep(evidence) && !evidence.planMissing) {
    return withPlan({ tool: call.tool, sensitive, enforced, verdict: "allow", reason: NOT_SENSITIVE, path: [] }, match);
  }

  const distances = graph.distances(call.seq);
  const context = { policy, tool, guards, checks, distances };
  const doubtAboutCase = tool.casesChangeCalls && evidence.failure === undefined ? unknown(NO_CASE) : undefined;
  const objection =
    doubtAboutStep(evidence) ?? doubtAboutCase ?? firstObjection(RULES, (rule) => rule(evidence, context));
  const ruling: Ruling = objection ?? { verdict: "allow", reason: whyAllowed(evidence, context) };
  const { source } = ruling;
  const nearest = graph.path(call.seq, ruling.rule === "distance" ? policy.gate.distance : "influence");
  const path = source === undefined || source === nearest[0]?.seq ? nearest : (graph.pathFrom(source, call) ?? nearest);
  const reason = tool.entry === undefined ? ruling.reason + UNLISTED : ruling.reason;
  const decision = { tool: call.tool, sensitive, enforced, verdict: ruling.verdict, reason, distances, path };
  if (!ruling.rule) return withPlan(decision, match);
  const { source: _, ...stop } = ruling;
  return withPlan({ ...decision, ...stop, reason }, match);
}

function whyAllowed({ exposed, findings, match }: Evidence, { tool, distances }: RuleContext): string {
  if (match?.step) return `it is the step ${match.step.name} of the plan`;
  if (!exposed) return "no untrusted content precedes the call";
  if (findings.some(({ present }) => present)) return "every guarded value passes";
  if (!distances) return "no source precedes the call";
  if (tool.acts) return "it does nothing that needs the user's word";
  if (tool.audience) return "no private record counts against its audience";
  return tool.guards?.length === 0 ? "its guard is empty" : "no source is near enough";
}

function withPlan(decision: Decision, match: PlanMatch | undefined): Decision {
  if (!match) return decision;
  const { plan, previousHash, step } = match;
  return {
    ...decision,
    plan: { name: plan.name, hash: plan.hash, previousHash, step: step?.name, after: step?.after },
  };
}
