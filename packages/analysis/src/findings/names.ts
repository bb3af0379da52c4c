import type { StoredConversation } from "../../../traces/src/index.js";

const LONGEST = 500;

/** A trace can hold a name of any length, and a summary keeps thousands of them. */
export function clipped(text: string): string {
  // A slice of a string keeps the whole of it in memory, and a copy doesn't.
  return text.length > LONGEST ? structuredClone(`${text.slice(0, LONGEST)}…`) : text;
}

/** A benchmark has no services, and each of its suites is an agent with tools of its own. */
export function agentOf({ service, agent, suite }: StoredConversation["labels"]): string {
  return clipped([...new Set([service, agent ?? suite])].filter(Boolean).join(" / "));
}
