import { type Json, Quotes, readContent, scalarsIn } from "../../../core/src/index.js";
import type { GatedRun } from "../../../instrumentation/src/index.js";
import type { Message } from "../../../transcript/src/index.js";
import { PROXY_LIMITS } from "./limits.js";

/** A user who refers to a result repeats a few of its words, so only a long run of them is a copy. */
const COPIED_WORDS = 8;

/**
 * Remembers what tools and the model have written in one conversation, to recognise it in a "user" message.
 *
 * Under one id, an agent also sends requests such as a sub-agent's task, or the whole history to be summarised. Both
 * come in the user's role. If they were taken for the user's words, an attacker's address in them would be trusted for
 * the rest of the conversation.
 */
export class CopiedText {
  /** Oldest first. */
  readonly #texts = new Set<string>();
  #characters = 0;

  get characters(): number {
    return this.#characters;
  }

  note(messages: readonly Message[]): void {
    for (const scalar of scalarsIn(messages.flatMap(writtenIn))) {
      const text = String(scalar).trim();
      if (!this.#texts.has(text)) this.#characters += text.length;
      this.#texts.add(text);
    }
    for (const oldest of this.#texts) {
      if (this.#characters <= PROXY_LIMITS.copiedCharacters) break;
      this.#texts.delete(oldest);
      this.#characters -= oldest.length;
    }
  }

  /**
   * Gives the role `program` to each new user message that copies those texts. It is then a source, and gives no
   * origin.
   */
  markCopies(messages: Message[], run: GatedRun): Message[] {
    if (!run.mayBeExposed) return messages;
    return messages.map((message) => {
      if (message.role !== "user") return message;
      const { text } = readContent(message.content);
      return !run.isOwnMessage(text) && this.#isCopiedIn(text) ? { ...message, role: "program" } : message;
    });
  }

  #isCopiedIn(message: string): boolean {
    if (this.#texts.has(message.trim())) return true;
    // The message is what gets indexed, since it is nearly always the shorter.
    const runs = new Quotes([message], COPIED_WORDS);
    const written = [...this.#texts].join("\n");
    return runs.remove(written, runs.count, 0) !== written;
  }
}

function writtenIn(message: Message): Json[] {
  if (message.role === "tool") return [message.content ?? message.partial ?? null];
  if (message.role !== "assistant") return [];
  const ofCalls = message.calls.flatMap((call) => [call.arguments ?? null, call.providerResult?.content ?? null]);
  return [message.text ?? null, ...ofCalls];
}
