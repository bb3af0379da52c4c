import { AIMessage, type BaseMessage, ToolMessage } from "./framework.js";

// With `toolStrategy`, the model gives its answer as a call, and LangChain repeats the arguments as that call's result.
// No tool runs, so there is nothing to judge and no source. Any name can be such a call's, so its result is marked.

/** Marks the results among the messages of a structured response. */
export function markStructured(messages: readonly BaseMessage[]): void {
  for (const result of messages.filter(ToolMessage.isInstance)) {
    const metadata = { ...result.response_metadata, spangate: { structured: true } };
    for (const holder of [result, result.lc_kwargs]) holder.response_metadata = metadata;
  }
}

/** The messages without the calls that carry structured answers, and without their results. */
export function withoutStructuredCalls(messages: readonly BaseMessage[]): BaseMessage[] {
  return messages.flatMap((message, index): BaseMessage[] => {
    if (repeatsCall(message, messages[index - 1])) return [];
    const result = messages[index + 1];
    if (!AIMessage.isInstance(message) || !repeatsCall(result, message)) return [message];
    const others = message.tool_calls?.filter(({ id }) => id !== Object(result).tool_call_id);
    return [Object.create(message, { tool_calls: { value: others } })];
  });
}

/**
 * Whether a marked result only repeats its call's arguments. The mark alone isn't enough, since a tool or a client
 * could put it on other content.
 */
function repeatsCall(result: BaseMessage | undefined, answer: BaseMessage | undefined): boolean {
  if (!ToolMessage.isInstance(result) || !AIMessage.isInstance(answer)) return false;
  if (Object(result.response_metadata).spangate?.structured !== true) return false;
  const calls = answer.tool_calls?.filter(({ id }) => id === result.tool_call_id) ?? [];
  return calls.length === 1 && JSON.stringify(calls[0]?.args) === result.content;
}
