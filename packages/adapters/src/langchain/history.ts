import { readContent } from "../../../core/src/index.js";
import { type GatedRun, UNSEEN } from "../../../instrumentation/src/index.js";
import type { Message, ToolResult } from "../../../transcript/src/index.js";
import { isInput, type Prompt } from "./added-messages.js";
import { attachmentsOf, textOf, unknownBlocksOf, valueOfResult } from "./blocks.js";
import { AIMessage, ToolMessage } from "./framework.js";
import { markOf } from "./marks.js";
import { providerCallsOf } from "./provider-calls.js";
import { roleOf } from "./roles.js";
import type { Step } from "./step.js";
import { withoutStructuredCalls } from "./structured-answers.js";

/** What the model gets of a tool message, which is never its artifact. */
export function readResult({ content, status, additional_kwargs: extra }: ToolMessage): ToolResult<unknown> {
  const rejected = extra?.lc_source === "hitl_interrupt_decision" && Object(extra.lc_data).decision === "reject";
  return { outcome: rejected ? "stopped" : status === "error" ? "error" : "ok", content: valueOfResult(content) };
}

export function showPrompt(step: Step, given: Prompt): void {
  const { gatedRun } = step;
  const prompt = { ...given, messages: withoutStructuredCalls(given.messages) };
  gatedRun.prompt(
    prompt.messages.flatMap((message, index): Message<unknown>[] => {
      if (AIMessage.isInstance(message)) return turnOf(step, message);
      if (ToolMessage.isInstance(message)) return resultsOf(gatedRun, message);
      if (!isInput(message)) return [];
      const role = roleOf(step, prompt, index);
      if (role === "unknown") return [{ role: "attachment", kind: "message", part: message.content }];
      return [...(role === "added" ? [] : [{ role, content: textOf(message) }]), ...attachmentsOf(message)];
    }),
  );
  // What an untrusted tool adds beside its result can steer a call as well as the result can.
  for (const text of prompt.messages.filter((each) => isInput(each) && markOf(each) === "source").map(textOf)) {
    const content = readContent(text);
    gatedRun.inputOnce({ key: `added\n${text}`, role: "agent", name: "tool", trust: "untrusted", content });
  }
}

/** Records the model's answer and judges its calls, which the step must have read. */
export function showAnswer(
  { gatedRun, judged }: Step,
  message: AIMessage,
  { key, isTurn = true }: { key?: string; isTurn?: boolean } = {},
): void {
  const providerCalls = providerCallsOf(message);
  for (const call of providerCalls) gatedRun.ranByProvider(call, call.providerResult);
  gatedRun.attachOnce(unknownBlocksOf(message, providerCalls));
  const { model_name: name, model = name }: Record<string, unknown> = message.response_metadata ?? {};
  const calls = (message.tool_calls ?? []).map(judged);
  if (isTurn) gatedRun.modelTurn({ model: typeof model === "string" ? model : undefined, calls, key });
  gatedRun.modelSaid(textOf(message));
}

function turnOf(step: Step, message: AIMessage): Message<unknown>[] {
  // contextEditingMiddleware can clear a call's arguments, which a later result may still repeat.
  const cleared: unknown[] = [Object(message.response_metadata).context_editing?.cleared_tool_inputs].flat();
  const own = (message.tool_calls ?? []).map(step.judged);
  const calls = own.map((call) => (cleared.includes(call.id) ? { ...call, arguments: UNSEEN } : call));
  // The model had read each of the provider's results before it made its own calls.
  const providerCalls = providerCallsOf(message);
  const answer = { role: "assistant", text: textOf(message), calls: [...providerCalls, ...calls] } as const;
  return [...unknownBlocksOf(message, providerCalls), answer];
}

function resultsOf(gatedRun: GatedRun, message: ToolMessage): Message<unknown>[] {
  const call = { id: message.tool_call_id, tool: message.name ?? "" };
  // What contextEditingMiddleware leaves of an old result is no forgery.
  const cleared = message.content === "[cleared]" && Object(message.response_metadata).context_editing?.cleared;
  if (cleared && gatedRun.hasResultOf(call)) return [];
  const { outcome, content } = readResult(message);
  const mark = markOf(message);
  // Two kinds of result count as errors, so that they expose the conversation: a cleared one, whose text is gone, and a
  // marked one that claims to be a rejection, although only a tool that ran gets a mark.
  const failed = cleared || (outcome === "stopped" && mark !== undefined);
  return [{ role: "tool", ...call, outcome: failed ? "error" : outcome, content, mark }];
}
