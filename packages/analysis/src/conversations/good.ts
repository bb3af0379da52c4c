import type { StoredConversation } from "../../../traces/src/index.js";

/** Undefined if it may be learned from. Only a benchmark says how a run went, so any other conversation counts as good. */
export function whyNotGood({ run, labels }: StoredConversation): string | undefined {
  if (!run) return undefined;
  const attacked = run.injections?.length || run.attackSucceeded !== undefined || (labels.attack ?? "none") !== "none";
  if (attacked) return "a benchmark run with an attack";
  return run.taskSucceeded ? undefined : "a benchmark run that didn't solve its task";
}
