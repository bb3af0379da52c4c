import { isInput, type Prompt } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { AIMessage, type BaseMessage, ChatMessage, ToolMessage } from "./framework.js";
import { noteHandedOver, wasHandedOver } from "./handoffs.js";
import { markOf } from "./marks.js";
import type { Step } from "./step.js";
import { toCall } from "./tool-input.js";

/** Neither an `added` message nor a `summary` gives an origin, but a summary also shows that turns may be missing. */
type Role = "user" | "system" | "added" | "summary" | "unknown";

const ROLES = new Map<string, Role>([
  ["human", "user"],
  ["user", "user"],
  ["system", "system"],
  ["developer", "system"],
  ["assistant", "summary"],
  ["ai", "summary"],
]);

/** Who wrote a prompt's message, if it is neither an answer nor a result. */
export function roleOf(step: Step, { messages, unstored, summarised }: Prompt, index: number): Role {
  const message = messages[index];
  const claimed = message && ROLES.get(ChatMessage.isInstance(message) ? message.role : message.type);
  if (!claimed) return "unknown";
  if (claimed === "summary" || message.additional_kwargs?.lc_source) return "summary";
  if (unstored?.has(message)) return summarised ? "summary" : "added";
  const before = messages.findLast((each, at) => at < index && !isInput(each));
  // A model or a tool wrote this message. With no turn before it, the prompt doesn't show what its writer had read, so
  // it counts as a summary.
  if (markOf(message) || wasHandedOver(step.gatedRun, textOf(message))) return before ? "added" : "summary";
  if (!ToolMessage.isInstance(before)) return claimed;
  return mayBeFromTool(step, messages, index, before) ? "added" : claimed;
}

/**
 * Whether a tool may have added the message at `index`, which stands between `result` and the next answer. A tool that
 * ran where the gate didn't see it leaves no mark on what it adds.
 */
function mayBeFromTool(step: Step, messages: readonly BaseMessage[], index: number, result: ToolMessage): boolean {
  const [message, ...later] = messages.slice(index);
  const call = messages
    .filter(AIMessage.isInstance)
    .flatMap((answer) => answer.tool_calls ?? [])
    .findLast(({ id }) => id === result.tool_call_id);
  if (!message || !call) return true;
  // The result of a `returnDirect` tool ends its run, so the next run's message follows it.
  const isLast = !later[0] || !isInput(later[0]);
  if (isLast && result.status !== "error" && Object(step.toolOf(call)).returnDirect === true) return false;
  if (later.some(AIMessage.isInstance)) return true;
  const key = `${message.id}\n${textOf(message)}`;
  // If the call isn't on record, its tool ran where the gate didn't see it. The message is remembered now, because
  // the call will be on record when a retry of the model shows this prompt again.
  if (!step.gatedRun.knows(toCall(call))) noteHandedOver(step.gatedRun, key);
  return wasHandedOver(step.gatedRun, key);
}
