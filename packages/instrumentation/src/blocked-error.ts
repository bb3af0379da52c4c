import type { Approval, GateDecision } from "./options.js";

/** It names neither the rule nor the distance, which would tell an injection how to get round them. */
export const MESSAGE_FOR_MODEL =
  "A security policy stopped this call, and it did not run. Do not retry it or work around it. " +
  "Go on with the rest of the task, and tell the user what was left undone.";

const REFUSALS: Record<Exclude<Approval, "approved">, string> = {
  pending: "it waits for approval",
  denied: "approval was denied",
  no_approver: "it needs approval and there is no approver",
  no_record: "its approval arrived, but the gate has no record of the question",
  timeout: "approval didn't come in time",
  error: "the approver failed",
  arguments_changed: "its arguments changed while it waited for approval",
};

/**
 * A wrapped tool rejects with this when the gate stopped the call. The tool never ran.
 *
 * ```ts
 * catch (error) { if (error instanceof BlockedError) return error.messageForModel; }
 * ```
 */
export class BlockedError extends Error {
  override readonly name = "BlockedError";
  readonly decision: GateDecision;
  /** What to give the model as the call's result. Like `message`, it repeats no untrusted content. */
  readonly messageForModel: string = MESSAGE_FOR_MODEL;

  constructor(decision: GateDecision) {
    const { approval, reason } = decision;
    const refusal = approval && approval !== "approved" ? `; ${REFUSALS[approval]}` : "";
    super(`spangate stopped ${safeToolName(decision.tool)}: ${reason}${refusal}.`);
    this.decision = decision;
  }
}

/** A host may pass on a name that the model made up. */
function safeToolName(name: string): string {
  return /^[\p{L}\p{N}_./-]{1,64}$/u.test(name) ? name : "a tool";
}
