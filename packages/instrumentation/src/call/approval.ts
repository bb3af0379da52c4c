import { hash } from "node:crypto";
import { type Content, digest } from "../../../core/src/index.js";
import { report } from "../diagnostics/shielded.js";
import { warnOnce } from "../diagnostics/warn-once.js";
import type { Approval, ApprovalRequest } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";
import type { ConversationState } from "../state/conversation-state.js";

/** A call that needs the approver's answer. */
export interface Question {
  readonly tool: string;
  /** Whether an approval of another call of its tool could settle it. */
  readonly mayBeCovered: boolean;
  /** Whether it needs no answer any more, as when another call's approval covers it. */
  isSettled(): boolean;
  request(): Omit<ApprovalRequest, "signal">;
  /** Takes the outcome, before any call that waits for it goes on. */
  conclude(approval: Approval): void;
}

/**
 * Asks the host's approver. A question that another's answer may settle waits for that answer first, within its own time
 * limit. It never rejects.
 */
export async function seekApproval({ settings, questions }: ConversationState, question: Question): Promise<void> {
  const { approver, approvalTimeoutMillis } = settings;
  if (!approver) return question.conclude("no_approver");
  const expiry = new AbortController();
  const { signal } = expiry;
  const timer = setTimeout(() => expiry.abort(), approvalTimeoutMillis);
  const timedOut = new Promise<"timeout">((resolve) => signal.addEventListener("abort", () => resolve("timeout")));
  const ask = async (): Promise<Approval> => {
    try {
      const answer = await Promise.race([approver({ ...question.request(), signal }), timedOut]);
      return signal.aborted ? "timeout" : answer === true ? "approved" : "denied";
    } catch (error) {
      if (signal.aborted) return "timeout";
      report("the approver failed", error);
      return "error";
    }
  };
  try {
    const earlier = () => (question.mayBeCovered ? questions.about(question.tool) : undefined);
    for (let open = earlier(); open; open = earlier()) {
      const outcome = await Promise.race([open, timedOut]);
      if (question.isSettled()) return;
      // Nobody is answering, and a call of the same turn has no time left to ask in.
      if (outcome === "timeout") return question.conclude(outcome);
    }
    const answer = ask().then((approval) => {
      question.conclude(approval);
      return approval;
    });
    questions.add(question.tool, answer);
    await answer;
  } finally {
    clearTimeout(timer);
  }
}

export function warnOfUnrecordedApproval(settings: Settings): void {
  warnOnce(
    settings,
    "SPANGATE_APPROVAL_WITHOUT_RECORD",
    "spangate refused an approved call, because it has no record of the question and so can't tell what was approved. " +
      'Pass the snapshot of the request that asked as resume, or history: "trusted" if your server keeps the history.',
  );
}

/** Equal for the same arguments, whatever the order of their keys. */
export function fingerprint({ value, text, complete, files, repeatsKeys }: Content): string {
  // Of a repeated JSON key, `value` has only the last.
  return digest([repeatsKeys ? text : value, complete, ...files.map((file) => hash("sha256", file))], 64);
}
