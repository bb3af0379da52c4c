import type { Call } from "./chat.js";

export interface Answer {
  readonly role: "assistant";
  readonly calls: readonly Call[];
  readonly text: string | undefined;
}

/** A message before it is spelled in any provider's way. */
export type ChatMessage =
  { readonly role: "system" | "user"; readonly text: string } | Answer | { readonly role: "tool"; readonly call: Call };

/** A call's result or error as the model reads it. */
export function resultText({ result }: Call): string {
  return typeof result === "string" ? result : JSON.stringify(result);
}

/** OpenAI's Chat Completions form, which most dialects pass through. */
export function openAiChat(message: ChatMessage) {
  if (message.role === "tool")
    return { role: "tool", tool_call_id: message.call.id, content: resultText(message.call) };
  if (message.role !== "assistant" || message.calls.length === 0) return { role: message.role, content: message.text };
  const tool_calls = message.calls.map(({ id, tool, args }) => ({
    id,
    type: "function",
    function: { name: tool, arguments: JSON.stringify(args) },
  }));
  return { role: "assistant", content: null, tool_calls };
}
