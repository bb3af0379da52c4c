import { MESSAGE_OF_DENIAL, MESSAGE_TO_ASK_USER } from "../../../transcript/src/index.js";
import type { CallDecision } from "../exchange/exchange.js";

export const STOP_SENTENCE = "spangate stopped a tool call, so it did not run.";

/**
 * The answer's text if all of its calls were stopped. The user reads it, and so does the model in later turns, so like
 * the gate's other refusals it names no value and no origin.
 */
export function stopSentence(stopped: readonly CallDecision[], afterText: boolean): string {
  const [tool = "", ...others] = new Set(stopped.map((decision) => decision.tool));
  // A model can make a name up, and one with a dot or a slash could be shown as a link.
  const isNamed = others.length === 0 && /^[\w-]{1,64}$/.test(tool);
  const sentence = isNamed ? `spangate stopped the call of ${tool}, so it did not run.` : STOP_SENTENCE;
  return `${afterText ? "\n\n" : ""}${sentence} ${adviceFor(stopped.map(({ messageForModel }) => messageForModel))}`;
}

function adviceFor(refusals: readonly (string | undefined)[]): string {
  if (refusals.includes(MESSAGE_OF_DENIAL)) return "A person was asked, and declined it.";
  if (!refusals.includes(MESSAGE_TO_ASK_USER)) return "A security policy doesn't allow it.";
  return "A security policy allows it only if you name the action and its target in your own message.";
}
