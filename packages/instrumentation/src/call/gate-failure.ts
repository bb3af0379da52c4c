import { type Decision, TOO_MANY_EVENTS } from "../../../core/src/index.js";
import { report } from "../diagnostics/shielded.js";
import type { ConversationState } from "../state/conversation-state.js";

/** Undefined if the engine fails, which stops a sensitive call and exposes the conversation. */
export function attempt<Result>(work: () => Result): Result | undefined {
  try {
    return work();
  } catch (error) {
    report("the gate failed on a tool call", error);
    return undefined;
  }
}

/** The decision on a call that the engine failed on, or had no room for. */
export function failedDecision({ settings, engine, full }: ConversationState, tool: string): Decision {
  const { sensitive, mode, maxCalls } = settings.policy.tool(tool);
  const common = { tool, sensitive, enforced: mode === "enforce", path: [] };
  const { plan } = engine.progress;
  const guarded = plan?.steps.some((step) => step.tool === tool && step.guards.length > 0);
  if (!sensitive && maxCalls === undefined && plan?.covers !== "all" && !guarded)
    return { ...common, verdict: "allow", reason: "the tool is not sensitive" };
  return {
    ...common,
    verdict: "block",
    rule: "error",
    reason: full ? TOO_MANY_EVENTS : "the gate failed while judging it",
  };
}
