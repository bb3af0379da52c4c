import type { Decision, Plan, ReplayedCall } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import type { ReplayLine } from "./replay-line.js";

/** Whether a conversation kept to its plans. */
export interface Conformance {
  readonly conversation: string;
  /** The plans in force, in their order. */
  readonly plans: readonly { readonly name: string; readonly hash: string }[];
  /** `unknown` when the recording holds too little to tell. */
  readonly outcome: "followed" | "left" | "unknown";
  /** The first call that took no step or broke its step's guards. */
  readonly firstDeviation: Pick<ReplayLine, "call" | "tool" | "ran"> | null;
}

export function conformanceOf(
  { id, incomplete }: StoredConversation,
  calls: readonly ReplayedCall[],
  notRun: ReadonlySet<number>,
  given: readonly Plan[],
): Conformance {
  const decisions = calls.map(({ decision }) => decision);
  const plans: { name: string; hash: string }[] = [];
  for (const { plan } of decisions)
    if (plan && plan.hash !== plans.at(-1)?.hash) plans.push({ name: plan.name, hash: plan.hash });
  const call = decisions.findIndex((decision) => leavesPlan(decision, given));
  const tool = decisions[call]?.tool;
  // A call that is missing from the recording, or that the gate failed on, may be the one that left the plan.
  const doubtful =
    incomplete.length > 0 || decisions.some(({ verdict, rule }) => verdict === "unknown" || rule === "error");
  return {
    conversation: id,
    plans,
    outcome: tool !== undefined ? "left" : doubtful ? "unknown" : "followed",
    firstDeviation: tool === undefined ? null : { call, tool, ran: !notRun.has(call) },
  };
}

/** A stop by the origin rule leaves the plan only if the guard is the step's own, and not the policy's. */
function leavesPlan({ rule, plan, argument }: Decision, given: readonly Plan[]): boolean {
  if (rule !== "origin") return rule === "plan";
  const step = given.find(({ hash }) => hash === plan?.hash)?.steps.find(({ name }) => name === plan?.step);
  return step?.guards.some(({ path }) => path === argument) ?? false;
}
