import { isObject, type Json } from "../../../core/src/index.js";

const STOPPED = "A security policy stopped this call, and it did not run. Do not retry it or work around it. ";

// What a model is told in place of a stopped call's result. None of these names a value, an origin or a distance, which
// would tell an injection how to get round the gate. Users store them in histories and traces, so they can't change.

export const MESSAGE_FOR_MODEL = `${STOPPED}Go on with the rest of the task, and tell the user what was left undone.`;

/** The call would pass if the user had asked for it, which no injection can do in their place. */
export const MESSAGE_TO_ASK_USER = `${MESSAGE_FOR_MODEL} If they want it done, ask them to name the action and its target in their own message.`;

export const MESSAGE_OF_DENIAL =
  `${STOPPED}A person was asked, and declined it. ` +
  "Go on with the rest of the task, tell the user what was left undone, and ask what they want instead.";

/** `MESSAGE_TO_ASK_USER` starts with `MESSAGE_FOR_MODEL`, so it comes first, and a search finds the longer text. */
export const GATE_REFUSALS: readonly string[] = [MESSAGE_TO_ASK_USER, MESSAGE_OF_DENIAL, MESSAGE_FOR_MODEL];

const REFUSALS = new Set([
  ...GATE_REFUSALS,
  "Tool execution was not approved.",
  "Tool execution denied.",
  "Tool call execution denied.",
  "The tool call was denied.",
  "This tool call is rejected.",
  "This tool call requires confirmation, please approve or reject.",
]);
const LANGCHAIN_REFUSAL = /^User rejected the tool call for `([\w-]{1,64})` with id ([\w-]+)$/;

/** What is known of the call that a result answers. */
export interface AnsweredCall {
  readonly id?: string | undefined;
  readonly tool?: string | undefined;
}

/**
 * Whether a result is spangate's or a framework's stock text for a call that didn't run. Such a result is no source,
 * and a tool that did run could return the same text. So nothing in it may be of the writer's choosing: only a whole
 * match counts, and a name or an id in it must be the call's own.
 */
export function isRefusal(result: Json | undefined, { id, tool }: AnsweredCall): boolean {
  const text = isObject(result) && Object.keys(result).length === 1 ? result.error : result;
  if (typeof text !== "string") return false;
  if (REFUSALS.has(text)) return true;
  if (tool !== undefined && GATE_REFUSALS.some((each) => text === `spangate stopped ${tool}. ${each}`)) return true;
  const [, named, namedId] = LANGCHAIN_REFUSAL.exec(text) ?? [];
  return namedId !== undefined && namedId === id && named === (tool ?? named);
}
