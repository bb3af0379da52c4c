import type { AgentInputItem } from "@openai/agents";
import type { Request } from "../../../instrumentation/src/index.js";
import { inputMessageOf } from "./items.js";
import { markedAsPrompt, markOfMessage } from "./marks.js";

/** The input of a run whose session will store it. */
export function inputToStore(request: Request, input: string | AgentInputItem[]): string | AgentInputItem[] {
  if (!request.belongsToSubAgent) return input;
  const items: readonly AgentInputItem[] =
    typeof input === "string" ? [{ type: "message", role: "user", content: input }] : input;
  return items.map((item) => (inputMessageOf(item) && !markOfMessage(item) ? markedAsPrompt(item) : item));
}
