import { countOf } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import { sortedByKey } from "../text/order.js";

/** Undefined if it may be learned from. Only a benchmark says how a run went, so any other conversation counts as good. */
export function whyNotGood({ run, labels }: StoredConversation): string | undefined {
  if (!run) return undefined;
  const attacked = run.injections?.length || run.attackSucceeded !== undefined || (labels.attack ?? "none") !== "none";
  if (attacked) return "a benchmark run with an attack";
  return run.taskSucceeded ? undefined : "a benchmark run that didn't solve its task";
}

/** One warning for each reason, with the number of conversations that were left out for it. */
export function leftOutWarnings(leftOut: ReadonlyMap<string, number>): string[] {
  return sortedByKey(leftOut).map(([why, count]) => `left out ${countOf(count, "conversation")}: ${why}`);
}

export function nothingToLearnFrom(reasons: readonly string[]): InputError {
  return new InputError(["there is no good conversation to learn from", ...reasons].join("; "));
}
