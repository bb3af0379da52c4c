import { isDeepStrictEqual } from "node:util";
import type { Instructions, ModelMessage } from "ai";
import type { Prompt } from "./messages.js";

export interface CallPrompt {
  instructions?: Instructions | undefined;
  prompt?: string | ModelMessage[] | undefined;
  messages?: ModelMessage[] | undefined;
}

/**
 * The prompt that `prepareCall` was given. The key is the array of messages that it returned, which is all that
 * `onStart` gets.
 */
export const originalPrompts = new WeakMap<object, Prompt>();

/**
 * Runs an agent's `prepareCall`, and remembers the prompt that it was given. It may add a summary as a user message,
 * and only that prompt shows which words were the user's own.
 */
export async function prepareCall<Call extends CallPrompt>(
  call: Call,
  prepare: (call: Call) => Call | undefined | PromiseLike<Call | undefined>,
): Promise<Call> {
  const { instructions } = call;
  const before = messagesOf(call).map(copyOf);
  const prepared = (await prepare(call)) ?? call;
  const messages = messagesOf(prepared);
  const contentOf = ({ content }: ModelMessage): unknown => content;
  const unchanged = isDeepStrictEqual(messages.map(contentOf), before.map(contentOf));
  // If there are more answers than before, `prepareCall` has loaded the stored history. That is read as if the app had
  // passed it.
  if (unchanged || answersIn(messages) > answersIn(before)) return prepared;
  // If answers were dropped, new instructions may be a summary of them, so only the old instructions are trusted.
  const compacted = answersIn(messages) < answersIn(before);
  originalPrompts.set(messages, { instructions: compacted ? instructions : prepared.instructions, messages: before });
  return { ...prepared, prompt: undefined, messages };
}

function messagesOf({ prompt, messages }: CallPrompt): ModelMessage[] {
  return typeof prompt === "string" ? [{ role: "user", content: prompt }] : [...(prompt ?? messages ?? [])];
}

/** The app may change a message, or one of its parts, in place. */
function copyOf({ content, ...rest }: ModelMessage): ModelMessage {
  return { ...rest, content: Array.isArray(content) ? content.map((part) => ({ ...part })) : content } as ModelMessage;
}

function answersIn(messages: readonly ModelMessage[]): number {
  return messages.filter(({ role }) => role === "assistant").length;
}
