import type { StoredConversation } from "../../../traces/src/index.js";

const LONGEST_NAME = 200;
/** A higher limit for ids and reasons, which are of little use once they are cut. */
export const LONGEST_TEXT = 500;

/** Cuts a text to save memory: a trace can hold a name of any length, and a summary keeps thousands of them. */
export function clipped(text: string, longest = LONGEST_NAME): string {
  // A slice of a string keeps the whole of it in memory, and a copy doesn't.
  return text.length > longest ? structuredClone(`${text.slice(0, longest)}…`) : text;
}

/**
 * The agent's name in the findings, such as `shop / support`. A benchmark run names no service or agent, so its suite
 * stands in, since each suite has tools of its own.
 */
export function agentOf({ service, agent, suite }: StoredConversation["labels"]): string {
  return clipped([...new Set([service, agent ?? suite])].filter(Boolean).join(" / "));
}
