import type { Policy } from "../../../core/src/index.js";
import { warnOnce } from "../diagnostics/warn-once.js";

// The gate sees an answer only if the app or an adapter hands it over. These warnings keep a policy's `answer.links`
// from doing nothing without anyone noticing.

const checkingGates = new WeakSet<object>();

/** The app has called `checkAnswer`, or has set up an adapter that does. */
export function noteAnswersChecked(gate: object): void {
  checkingGates.add(gate);
}

/** Call it when a request ends in which a model may have answered. */
export function warnIfAnswersUnchecked(gate: object, policy: Policy): void {
  if (!policy.answerLinks || checkingGates.has(gate)) return;
  warnOnce(
    gate,
    "SPANGATE_UNCHECKED_ANSWER",
    `${policy.source}: a request ended, and answer.links hasn't been applied to any answer. ` +
      "Pass the model's text through conversation.checkAnswer before you show it.",
  );
}

export function warnOfStreamedAnswer(gate: object, policy: Policy, what: string): void {
  warnOnce(
    gate,
    "SPANGATE_UNCHECKED_ANSWER",
    `${policy.source}: answer.links can't be applied to ${what}. ` +
      "Show the finished answer instead, or collect the text and pass it through conversation.checkAnswer.",
  );
}
