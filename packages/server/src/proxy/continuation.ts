import { digest, type Json } from "../../../core/src/index.js";
import { readMessages, sameJson } from "../../../transcript/src/index.js";
import { clientCallsIn, lastAnswerIn } from "../exchange/answer-parts.js";
import type { Prompt } from "../exchange/prompt.js";

// An agent sends its whole history each time. A prompt usually has three parts: the last prompt, the answer that the
// proxy passed on, and something new. When it does, the gate needs to read only the end.

/** A prompt, and the key of the answer that it got. */
export interface AnsweredPrompt {
  readonly prompt: Prompt;
  readonly answerKey: string | undefined;
}

/**
 * Identifies an answer by its place and its calls, or else its text, so that it is recognised when the client sends it
 * back in another form. Undefined if it can't be identified.
 */
export function answerKeyOf(answer: readonly Json[], itemsBefore: number): string | undefined {
  const messages = readMessages(answer);
  if (!messages.some(({ role }) => role === "assistant")) return undefined;
  const calls = clientCallsIn(messages).map(({ id, tool, arguments: args }) => [id, tool, args]);
  // The gate recognises a call in a history by its id, so an answer with missing or repeated ids can't be continued.
  if (new Set(calls.map(([id]) => id)).size < calls.length || calls.some(([id]) => !id)) return undefined;
  const text = messages.map((message) => (message.role === "assistant" && message.text) || "").join("");
  return digest([itemsBefore, calls.length > 0 ? calls : text.replace(/\s+/g, "")], 32);
}

/** The key of a prompt's last answer, and how many items come before that. */
export function lastAnswerOf({ items }: Prompt): { readonly key: string | undefined; readonly start: number } {
  const { start, end } = lastAnswerIn(items);
  return { key: answerKeyOf(items.slice(start, end), start), start };
}

export function startsWith(prompt: Prompt, earlier: Prompt): boolean {
  const system = (content: Json | undefined): Json => ({ role: "system", content: content ?? null });
  return (
    prompt.lacksTurns === earlier.lacksTurns &&
    saysTheSame(system(prompt.system), system(earlier.system)) &&
    earlier.items.every((item, at) => saysTheSame(item, prompt.items[at] ?? null))
  );
}

/** Ignores harmless changes: a client moves `cache_control` between requests, and may turn `[text]` into `text`. */
function saysTheSame(a: Json, b: Json): boolean {
  return sameJson(a, b) || sameJson(readMessages([a]), readMessages([b]));
}
