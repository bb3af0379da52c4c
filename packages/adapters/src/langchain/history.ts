import { readContent } from "../../../core/src/index.js";
import { type GatedRun, type ModelCall, UNSEEN } from "../../../instrumentation/src/index.js";
import type { Message, ToolResult } from "../../../transcript/src/index.js";
import { isInput, type Prompt } from "./added-messages.js";
import { attachmentsOf, textOf, unknownBlocksOf, valueOfResult } from "./blocks.js";
import type { CallReader } from "./call-reader.js";
import { AIMessage, type BaseMessage, ToolMessage } from "./framework.js";
import { markOf } from "./marks.js";
import { providerCallsOf } from "./provider-calls.js";
import { roleOf } from "./roles.js";
import { withoutStructuredCalls } from "./structured-answers.js";

/** What the model gets of a tool message, which is never its artifact. */
export function readResult({ content, status, additional_kwargs: extra }: ToolMessage): ToolResult<unknown> {
  const rejected = extra?.lc_source === "hitl_interrupt_decision" && Object(extra.lc_data).decision === "reject";
  return { outcome: rejected ? "stopped" : status === "error" ? "error" : "ok", content: valueOfResult(content) };
}

export function showPrompt(gatedRun: GatedRun, given: Prompt, calls: CallReader): void {
  const prompt = { ...given, messages: withoutStructuredCalls(given.messages) };
  gatedRun.prompt(
    prompt.messages.flatMap((message, index): Message<unknown>[] => {
      if (AIMessage.isInstance(message)) return turnsOf(message, calls);
      if (ToolMessage.isInstance(message)) return resultsOf(gatedRun, message);
      if (!isInput(message)) return [];
      const role = roleOf(gatedRun, prompt, index, calls);
      if (role === "unknown") return [{ role: "attachment", kind: "message", part: message.content }];
      return [...(role === "added" ? [] : [{ role, content: textOf(message) }]), ...attachmentsOf(message)];
    }),
  );
  // What an untrusted tool adds beside its result can steer a call as well as the result can.
  for (const text of prompt.messages.filter(isAddedSource).map(textOf)) {
    const content = readContent(text);
    gatedRun.inputOnce({ key: `added\n${text}`, role: "agent", name: "tool", trust: "untrusted", content });
  }
}

/** Records the model's answer and judges its calls, which `calls` must have read. */
export function showAnswer(gatedRun: GatedRun, message: AIMessage, calls: CallReader, key?: string): void {
  const providerCalls = providerCallsOf(message);
  for (const call of providerCalls) gatedRun.ranByProvider(call, call.providerResult);
  gatedRun.attachOnce(unknownBlocksOf(message, providerCalls));
  const { model_name: name, model = name }: Record<string, unknown> = message.response_metadata ?? {};
  gatedRun.modelTurn({
    model: typeof model === "string" ? model : undefined,
    calls: (message.tool_calls ?? []).map(calls.judged),
    key,
  });
  gatedRun.modelSaid(textOf(message));
}

function isAddedSource(message: BaseMessage): boolean {
  return isInput(message) && markOf(message) === "source";
}

/** The model had read each of the provider's results before it made its own calls. */
function turnsOf(message: AIMessage, calls: CallReader): Message<unknown>[] {
  const providerCalls = providerCallsOf(message);
  const made = [...providerCalls, ...callsOf(message, calls)];
  return [...unknownBlocksOf(message, providerCalls), { role: "assistant", text: textOf(message), calls: made }];
}

/** contextEditingMiddleware can clear a call's arguments, which a later result may still repeat. */
function callsOf({ tool_calls: made = [], response_metadata: metadata }: AIMessage, calls: CallReader): ModelCall[] {
  const cleared: unknown[] = [Object(metadata).context_editing?.cleared_tool_inputs].flat();
  return made.map(calls.judged).map((call) => (cleared.includes(call.id) ? { ...call, arguments: UNSEEN } : call));
}

function resultsOf(gatedRun: GatedRun, message: ToolMessage): Message<unknown>[] {
  const call = { id: message.tool_call_id, tool: message.name ?? "" };
  if (isCleared(message) && gatedRun.hasResultOf(call)) return [];
  const { outcome, content } = readResult(message);
  const mark = markOf(message);
  // Two kinds of result count as errors, so that they expose the conversation: a cleared one, whose text is gone, and a
  // marked one that claims to be a rejection, although only a tool that ran gets a mark.
  const failed = isCleared(message) || (outcome === "stopped" && mark !== undefined);
  return [{ role: "tool", ...call, outcome: failed ? "error" : outcome, content, mark }];
}

/** What contextEditingMiddleware leaves of an old result, which is no forgery. */
function isCleared({ content, response_metadata: metadata }: ToolMessage): boolean {
  return content === "[cleared]" && Boolean(Object(metadata).context_editing?.cleared);
}
