import { isDeepStrictEqual } from "node:util";
import type { Instructions, ModelMessage } from "ai";
import type { Prompt } from "./messages.js";

export interface CallPrompt {
  instructions?: Instructions | undefined;
  prompt?: string | ModelMessage[] | undefined;
  messages?: ModelMessage[] | undefined;
}

/** By the array of messages that the run starts with, which is all that `onStart` gets from `prepareCall`. */
const originals = new WeakMap<object, Prompt>();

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
  const unchanged =
    messages.length === before.length &&
    messages.every(({ content }, index) => isDeepStrictEqual(content, before[index]?.content));
  // More answers than before mean that it loaded the history, which then is the history as it came.
  if (unchanged || answersIn(messages) > answersIn(before)) return prepared;
  // New instructions are the app's own, unless they may stand for answers that were dropped.
  const compacted = answersIn(messages) < answersIn(before);
  originals.set(messages, { instructions: compacted ? instructions : prepared.instructions, messages: before });
  return { ...prepared, prompt: undefined, messages };
}

/** The prompt from which `prepareCall` made these messages, if it changed them. */
export function originalOf(messages: readonly ModelMessage[]): Prompt | undefined {
  return originals.get(messages);
}

function messagesOf({ prompt, messages }: CallPrompt): ModelMessage[] {
  return typeof prompt === "string" ? [{ role: "user", content: prompt }] : [...(prompt ?? messages ?? [])];
}

/** The app may change a message, or one of its parts, in place. */
function copyOf(message: ModelMessage): ModelMessage {
  const { content } = message;
  return {
    ...message,
    content: Array.isArray(content) ? content.map((part) => ({ ...part })) : content,
  } as ModelMessage;
}

function answersIn(messages: readonly ModelMessage[]): number {
  return messages.filter(({ role }) => role === "assistant").length;
}
