import { AIMessage, type BaseMessage, type ToolCall as Call, ChatMessage, ToolMessage } from "@langchain/core/messages";
import type { ToolResult } from "../../../instrumentation/src/session/gated-call.js";
import { type HistoryMessage, type ToolCall, UNSEEN } from "../../../instrumentation/src/session/messages.js";
import type { Session } from "../../../instrumentation/src/session/session.js";
import { textOf } from "../message-text.js";
import { wasHandedOver } from "./handoffs.js";
import { providerCallsOf } from "./provider-calls.js";

export function toCall({ id, name, args }: Call): ToolCall {
  return { id: id ?? "", tool: name, arguments: args };
}

/** What the model gets of a tool message, which is never its artifact. */
export function readResult({ content, status, additional_kwargs: extra }: ToolMessage): ToolResult {
  const rejected = extra?.lc_source === "hitl_interrupt_decision" && Object(extra.lc_data).decision === "reject";
  const isText = Array.isArray(content) && content.every(({ type }) => type === "text");
  return {
    outcome: rejected ? "stopped" : status === "error" ? "error" : "ok",
    value: isText ? textOf({ content }) : content,
  };
}

export function showPrompt(session: Session, messages: readonly BaseMessage[]): void {
  const lastTurn = messages.findLastIndex(AIMessage.isInstance);
  session.prompt(
    messages.flatMap((message, index): HistoryMessage[] => {
      if (AIMessage.isInstance(message)) return turnsOf(message);
      if (ToolMessage.isInstance(message)) return resultOf(message);
      const text = textOf(message);
      const role = ChatMessage.isInstance(message) ? message.role : message.type;
      if (message.additional_kwargs?.lc_source || wasHandedOver(session.request, text))
        return [{ role: "summary", text }];
      // In an earlier run, a tool may have put it there. It gives no origin, but is no sign that turns are missing.
      if (index < lastTurn && messages[index - 1]?.type === "tool") return [];
      if (role === "system" || role === "developer") return [{ role: "system", text }];
      return [{ role: role === "human" || role === "user" ? "user" : "summary", text }];
    }),
  );
}

/** Records the model's answer and judges its calls. */
export function showAnswer(session: Session, message: AIMessage, key?: string): void {
  for (const call of providerCallsOf(message)) session.ranByProvider(call);
  const { model_name: name, model = name }: Record<string, unknown> = message.response_metadata ?? {};
  const calls = (message.tool_calls ?? []).map(toCall);
  session.modelTurn({ model: typeof model === "string" ? model : undefined, calls, key });
}

/** The model had read each of the provider's results before it made its own calls. */
function turnsOf(message: AIMessage): HistoryMessage[] {
  const earlier = providerCallsOf(message).flatMap((call): HistoryMessage[] => [
    { role: "assistant", calls: [call] },
    { role: "tool", id: call.id, outcome: call.failed ? "error" : "ok", content: call.result ?? UNSEEN },
  ]);
  return [...earlier, { role: "assistant", calls: (message.tool_calls ?? []).map(toCall) }];
}

function resultOf(message: ToolMessage): HistoryMessage[] {
  const { outcome, value } = readResult(message);
  // What contextEditingMiddleware leaves of an old result is no forgery.
  const cleared = value === "[cleared]" && Object(message.response_metadata).context_editing?.cleared;
  return [{ role: "tool", id: message.tool_call_id, outcome: cleared ? "error" : outcome, content: value }];
}
