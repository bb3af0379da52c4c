import type { StoredConversation } from "../../../traces/src/index.js";

const LONGEST_NAME = 200;
/** For an id or a reason, which is of little use once it is cut. */
export const LONGEST_TEXT = 500;

/** A trace can hold a name of any length, and a summary keeps thousands of them. */
export function clipped(text: string, longest = LONGEST_NAME): string {
  // A slice of a string keeps the whole of it in memory, and a copy doesn't.
  return text.length > longest ? structuredClone(`${text.slice(0, longest)}…`) : text;
}

/** A benchmark has no services, and each of its suites is an agent with tools of its own. */
export function agentOf({ service, agent, suite }: StoredConversation["labels"]): string {
  return clipped([...new Set([service, agent ?? suite])].filter(Boolean).join(" / "));
}
