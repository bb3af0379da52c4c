import type { AgentInputItem } from "@openai/agents";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import { inputMessageOf } from "./items.js";
import { markedAsPrompt, markOfMessage } from "./marks.js";

/** The input of a run whose session will store it. */
export function inputToStore(gatedRun: GatedRun, input: string | AgentInputItem[]): string | AgentInputItem[] {
  if (!gatedRun.isSubAgent) return input;
  const items: readonly AgentInputItem[] =
    typeof input === "string" ? [{ type: "message", role: "user", content: input }] : input;
  return items.map((item) => (inputMessageOf(item) && !markOfMessage(item) ? markedAsPrompt(item) : item));
}
