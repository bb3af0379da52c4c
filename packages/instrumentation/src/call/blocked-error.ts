import { inspect } from "node:util";
import { MESSAGE_FOR_MODEL, MESSAGE_OF_DENIAL, MESSAGE_TO_ASK_USER } from "../../../transcript/src/index.js";
import type { Approval, GateDecision } from "../settings/options.js";

export { MESSAGE_FOR_MODEL };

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
 * A wrapped tool rejects with this when the gate stopped the call. The tool never ran. Many agent loops show the model
 * an error's `message`, or all of its enumerable fields, so none of those gives the reason for the stop.
 *
 * ```ts
 * catch (error) { if (error instanceof BlockedError) log.warn(error.explanation); }
 * ```
 */
export class BlockedError extends Error {
  override readonly name = "BlockedError";
  declare readonly decision: GateDecision;
  /** Why the call was stopped, for your logs. It repeats no untrusted content. Keep it from the model. */
  declare readonly explanation: string;
  /** What to give the model as the call's result. It is one of a few fixed texts, and says how to go on. */
  readonly messageForModel: string;

  constructor(decision: GateDecision) {
    const { tool, approval, reason } = decision;
    const message = messageForModel(decision);
    super(messageOfStop(tool, message));
    this.messageForModel = message;
    const refusal = approval && approval !== "approved" ? `; ${REFUSALS[approval]}` : "";
    const explanation = `spangate stopped ${safeToolName(tool)}: ${reason}${refusal}.`;
    Object.defineProperties(this, { decision: { value: decision }, explanation: { value: explanation } });
  }

  /** @internal What `console.log` prints, which a person reads. */
  [inspect.custom](): string {
    return `${this.stack?.replace(this.message, () => this.explanation)}`;
  }
}

/** Tells the model to ask the user only where the user's word would let the call pass. */
export function messageForModel({ rule, origins, approval }: GateDecision): string {
  if (approval === "denied") return MESSAGE_OF_DENIAL;
  // With no `origins`, it is the act that the user didn't ask for.
  const takesUsersWord = origins?.needed.some((origin) => origin === "trusted" || origin === "user") ?? true;
  return rule === "origin" && takesUsersWord ? MESSAGE_TO_ASK_USER : MESSAGE_FOR_MODEL;
}

export function messageOfStop(tool: string, message: string = MESSAGE_FOR_MODEL): string {
  return `spangate stopped ${safeToolName(tool)}. ${message}`;
}

/** A host may pass on a name that the model made up. */
function safeToolName(name: string): string {
  return /^[\p{L}\p{N}_./-]{1,64}$/u.test(name) ? name : "a tool";
}
