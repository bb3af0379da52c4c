import type { AssistantModelMessage, Instructions, ModelMessage, ToolResultPart } from "ai";
import type { HistoryMessage, ResultMessage, ToolCall } from "../../../instrumentation/src/session/messages.js";
import { textOf } from "../message-text.js";

/** A prompt of the AI SDK, as a session reads it. */
export function toHistory(instructions: Instructions | undefined, messages: readonly ModelMessage[]): HistoryMessage[] {
  const system: ModelMessage[] =
    typeof instructions === "string" ? [{ role: "system", content: instructions }] : [instructions ?? []].flat();
  const answers = answersIn(messages);
  return [...system, ...messages].flatMap((message): HistoryMessage[] => {
    if (message.summary) return [{ role: "summary", text: textOf(message) }];
    if (message.role === "assistant") return fromAssistant(message);
    if (message.role !== "tool") return [{ role: message.role, text: textOf(message) }];
    return message.content.flatMap((part) => {
      if (part.type !== "tool-result") return [];
      const result = toResult(part);
      // A denial comes back from UI messages as an error.
      const denied = result.outcome === "error" && answers.get(part.toolCallId)?.approved === false;
      return denied ? { ...result, outcome: "stopped" } : result;
    });
  });
}

/** The latest answer to each call's approval request, by the call's id. */
export function answersIn(messages: readonly ModelMessage[]): Map<string, { approved: boolean; byPerson: boolean }> {
  const requests = new Map<string, { toolCallId: string; isAutomatic?: boolean }>();
  const answers: ReturnType<typeof answersIn> = new Map();
  for (const { content } of messages) {
    for (const part of typeof content === "string" ? [] : content) {
      if (part.type === "tool-call") answers.delete(part.toolCallId);
      if (part.type === "tool-approval-request") requests.set(part.approvalId, part);
      if (part.type !== "tool-approval-response") continue;
      const request = requests.get(part.approvalId);
      if (request) answers.set(request.toolCallId, { approved: part.approved, byPerson: !request.isAutomatic });
    }
  }
  return answers;
}

/** What the model gets of a result, without the envelope. */
export function readOutput(output: ToolResultPart["output"]): Pick<ResultMessage, "outcome" | "content"> {
  if (output.type === "execution-denied") return { outcome: "stopped", content: null };
  if (output.type === "error-text" || output.type === "error-json") return { outcome: "error", content: output.value };
  if (output.type !== "content") return { outcome: "ok", content: output.value };
  const texts = output.value.flatMap((part) => (part.type === "text" ? part.text : []));
  return { outcome: "ok", content: texts.length === output.value.length ? texts.join("\n") : output.value };
}

function toResult({ toolCallId, output }: ToolResultPart): ResultMessage {
  return { role: "tool", id: toolCallId, ...readOutput(output) };
}

/** A provider's own call is a turn of its own, since the model read its result before it went on. */
function fromAssistant({ content }: AssistantModelMessage): HistoryMessage[] {
  const history: HistoryMessage[] = [];
  let calls: ToolCall[] = [];
  for (const part of typeof content === "string" ? [] : content) {
    if (part.type === "tool-result") history.push(toResult(part));
    if (part.type !== "tool-call") continue;
    const call = { id: part.toolCallId, tool: part.toolName, arguments: part.input };
    if (!part.providerExecuted) {
      calls.push(call);
      continue;
    }
    if (calls.length > 0) history.push({ role: "assistant", calls });
    calls = [];
    // The error stands in, as a source, unless the provider shows the result.
    history.push({ role: "assistant", calls: [call] }, { role: "tool", id: call.id, outcome: "error", content: null });
  }
  return [...history, { role: "assistant", calls }];
}
