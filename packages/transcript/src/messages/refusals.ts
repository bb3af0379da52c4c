import { isObject, type Json } from "../../../core/src/index.js";

/** It names neither the rule nor the distance, which would tell an injection how to get round them. */
export const MESSAGE_FOR_MODEL =
  "A security policy stopped this call, and it did not run. Do not retry it or work around it. " +
  "Go on with the rest of the task, and tell the user what was left undone.";

const REFUSALS = new Set([
  MESSAGE_FOR_MODEL,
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
  if (tool !== undefined && text === `spangate stopped ${tool}. ${MESSAGE_FOR_MODEL}`) return true;
  const [, named, namedId] = LANGCHAIN_REFUSAL.exec(text) ?? [];
  return namedId !== undefined && namedId === id && named === (tool ?? named);
}
