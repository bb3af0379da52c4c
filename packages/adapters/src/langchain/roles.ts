import type { GatedRun } from "../../../instrumentation/src/index.js";
import { isInput, type Prompt } from "./added-messages.js";
import { textOf } from "./blocks.js";
import { type CallReader, toCall } from "./call-reader.js";
import { AIMessage, type BaseMessage, ChatMessage, ToolMessage } from "./framework.js";
import { noteHandedOver, wasHandedOver } from "./handoffs.js";
import { markOf } from "./marks.js";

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
export function roleOf(gatedRun: GatedRun, prompt: Prompt, index: number, calls: CallReader): Role {
  const { messages, unstored, summarised } = prompt;
  const message = messages[index];
  const claimed = message && ROLES.get(ChatMessage.isInstance(message) ? message.role : message.type);
  if (!claimed) return "unknown";
  if (claimed === "summary" || message.additional_kwargs?.lc_source) return "summary";
  if (unstored?.has(message)) return summarised ? "summary" : "added";
  const before = messages.findLast((each, at) => at < index && !isInput(each));
  // With no turn before it, the prompt doesn't show what its writer had read.
  if (markOf(message) || wasHandedOver(gatedRun, textOf(message))) return before ? "added" : "summary";
  if (!ToolMessage.isInstance(before)) return claimed;
  return mayBeFromTool(gatedRun, messages.slice(index), before, messages, calls) ? "added" : claimed;
}

/**
 * Whether a tool may have added `message`, which stands between a result and the next answer. A tool that ran where the
 * gate didn't see it leaves no mark on what it adds.
 */
function mayBeFromTool(
  gatedRun: GatedRun,
  [message, ...later]: readonly BaseMessage[],
  result: ToolMessage,
  messages: readonly BaseMessage[],
  calls: CallReader,
): boolean {
  const call = messages
    .filter(AIMessage.isInstance)
    .flatMap((answer) => answer.tool_calls ?? [])
    .findLast(({ id }) => id === result.tool_call_id);
  if (!message || !call) return true;
  // Such a result ends its run, so the next run's message follows it.
  const isLast = !later[0] || !isInput(later[0]);
  if (isLast && result.status !== "error" && calls.returnsDirectly(call)) return false;
  if (later.some(AIMessage.isInstance)) return true;
  const key = `${message.id}\n${textOf(message)}`;
  // The call is on record once this prompt has been read, and a retry of the model shows the prompt again.
  if (!gatedRun.knows(toCall(call))) noteHandedOver(gatedRun, key);
  return wasHandedOver(gatedRun, key);
}
