import { readContent } from "../../../core/src/index.js";
import {
  type HistoryMessage,
  openCall,
  type ResultMessage,
  recordAttachments,
  type Session,
  type ToolCall,
  type ToolResult,
  UNSEEN,
} from "../../../instrumentation/src/index.js";
import { resultWithoutCall } from "../result-without-call.js";
import { isInput, type Prompt } from "./added-messages.js";
import { attachmentsOf, textOf, unknownBlocksOf, valueOfResult } from "./blocks.js";
import type { CallReader } from "./call-reader.js";
import { AIMessage, type BaseMessage, ToolMessage } from "./framework.js";
import { markOf } from "./marks.js";
import { providerCallsOf } from "./provider-calls.js";
import { roleOf } from "./roles.js";
import { withoutStructuredCalls } from "./structured-answers.js";

/** What the model gets of a tool message, which is never its artifact. */
export function readResult({ content, status, additional_kwargs: extra }: ToolMessage): ToolResult {
  const rejected = extra?.lc_source === "hitl_interrupt_decision" && Object(extra.lc_data).decision === "reject";
  return { outcome: rejected ? "stopped" : status === "error" ? "error" : "ok", value: valueOfResult(content) };
}

export function showPrompt(session: Session, given: Prompt, calls: CallReader): void {
  const { request } = session;
  const prompt = { ...given, messages: withoutStructuredCalls(given.messages) };
  const answers = prompt.messages.filter(AIMessage.isInstance);
  const called = new Set(answers.flatMap(({ tool_calls: made = [] }) => made.map(({ id }) => id)));
  session.prompt(
    prompt.messages.flatMap((message, index): HistoryMessage[] => {
      if (AIMessage.isInstance(message)) return turnsOf(message, calls);
      if (ToolMessage.isInstance(message)) return resultsOf(session, message, called.has(message.tool_call_id));
      if (!isInput(message)) return [];
      const role = roleOf(request, prompt, index, calls);
      if (role === "unknown") return [{ role: "attachment", kind: "message", part: message.content }];
      return [...(role === "added" ? [] : [{ role, text: textOf(message) }]), ...attachmentsOf(message)];
    }),
  );
  // What an untrusted tool adds beside its result can steer a call as well as the result can.
  for (const text of prompt.messages.filter(isAddedSource).map(textOf)) {
    const content = readContent(text);
    request.inputOnce({ key: `added\n${text}`, role: "agent", name: "tool", trust: "untrusted", content });
  }
}

/** Records the model's answer and judges its calls, which `calls` must have read. */
export function showAnswer(session: Session, message: AIMessage, calls: CallReader, key?: string): void {
  const providerCalls = providerCallsOf(message);
  for (const call of providerCalls) session.ranByProvider(call);
  recordAttachments(session.request, unknownBlocksOf(message, providerCalls));
  const { model_name: name, model = name }: Record<string, unknown> = message.response_metadata ?? {};
  session.modelTurn({
    model: typeof model === "string" ? model : undefined,
    calls: (message.tool_calls ?? []).map(calls.judged),
    key,
  });
  session.modelSaid(textOf(message));
}

function isAddedSource(message: BaseMessage): boolean {
  return isInput(message) && markOf(message) === "source";
}

/** The model had read each of the provider's results before it made its own calls. */
function turnsOf(message: AIMessage, calls: CallReader): HistoryMessage[] {
  const providerCalls = providerCallsOf(message);
  const earlier = providerCalls.flatMap((call): HistoryMessage[] => [
    { role: "assistant", calls: [call] },
    { role: "tool", id: call.id, outcome: call.failed ? "error" : "ok", content: call.result ?? UNSEEN },
  ]);
  return [
    ...earlier,
    ...unknownBlocksOf(message, providerCalls),
    { role: "assistant", text: textOf(message), calls: callsOf(message, calls) },
  ];
}

/** contextEditingMiddleware can clear a call's arguments, which a later result may still repeat. */
function callsOf({ tool_calls: made = [], response_metadata: metadata }: AIMessage, calls: CallReader): ToolCall[] {
  const cleared: unknown[] = [Object(metadata).context_editing?.cleared_tool_inputs].flat();
  return made.map(calls.judged).map((call) => (cleared.includes(call.id) ? { ...call, arguments: UNSEEN } : call));
}

function resultsOf(session: Session, message: ToolMessage, hasCall: boolean): HistoryMessage[] {
  if (isCleared(message) && wasSeen(session, message)) return [];
  const result = resultOf(message);
  return hasCall ? [result] : resultWithoutCall(session.request, result, message.name ?? "");
}

function resultOf(message: ToolMessage): ResultMessage {
  const { outcome, value } = readResult(message);
  const mark = markOf(message);
  // Two kinds of result count as errors, so that they expose the conversation: a cleared one, whose text is gone, and a
  // marked one that claims to be a rejection, although only a tool that ran gets a mark.
  const failed = isCleared(message) || (outcome === "stopped" && mark !== undefined);
  return { role: "tool", id: message.tool_call_id, outcome: failed ? "error" : outcome, content: value, mark };
}

/** What contextEditingMiddleware leaves of an old result, which is no forgery. */
function isCleared({ content, response_metadata: metadata }: ToolMessage): boolean {
  return content === "[cleared]" && Boolean(Object(metadata).context_editing?.cleared);
}

function wasSeen({ request }: Session, { tool_call_id: id, name: tool = "" }: ToolMessage): boolean {
  const call = { id, tool, arguments: null };
  return request.use((live) => live.ledger.knows(call) && !openCall(live, request, call));
}
