import { hash } from "node:crypto";
import { type Content, type Decision, digest, readContent } from "../../../core/src/index.js";
import { report } from "../diagnostics/shielded.js";
import { warnOnce } from "../diagnostics/warn-once.js";
import type { Approval } from "../settings/options.js";
import type { Settings } from "../settings/settings.js";

export interface Question {
  readonly conversationId: string;
  readonly decision: Decision;
  /** The object that the tool will get, and the copy of it that was judged. */
  readonly arguments: unknown;
  readonly judged: Content;
}

/** Asks the host's approver. It never rejects. */
export async function seekApproval(
  { approver, approvalTimeoutMillis }: Settings,
  question: Question,
): Promise<Approval> {
  if (!approver) return "no_approver";
  const { conversationId, decision, judged } = question;
  // Taken now, because the copy that was judged shares a file's bytes with the caller.
  const asked = fingerprint(judged);
  const expiry = new AbortController();
  const timer = setTimeout(() => expiry.abort(), approvalTimeoutMillis);
  const timedOut = new Promise<void>((resolve) => expiry.signal.addEventListener("abort", () => resolve()));
  try {
    // A copy, so that what the approver sees is what was judged.
    const request = { conversationId, tool: decision.tool, arguments: structuredClone(judged.value), decision };
    const answer = await Promise.race([approver({ ...request, signal: expiry.signal }), timedOut]);
    if (expiry.signal.aborted) return "timeout";
    if (answer !== true) return "denied";
    return fingerprint(readContent(question.arguments)) === asked ? "approved" : "arguments_changed";
  } catch (error) {
    if (expiry.signal.aborted) return "timeout";
    report("the approver failed", error);
    return "error";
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
