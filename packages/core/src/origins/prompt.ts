import { type Passage, passageOf } from "./passage.js";
import { Quotes, type QuotesState } from "./quotes.js";

interface PendingMessage extends Passage {
  readonly role: "system" | "user";
  /** How many untrusted inputs had been handed in when the message came. */
  readonly inputsBefore: number;
}

export interface PromptState {
  readonly messages: readonly PendingMessage[];
  readonly quotes: QuotesState;
  readonly start: number;
}

/**
 * The trusted messages since the last model turn. They give their origins only when the prompt is sent, because the
 * host may mark a document as untrusted after it recorded the message that quotes it.
 */
export class PendingPrompt {
  #messages: PendingMessage[];
  /** The untrusted inputs that a message may be quoting. */
  readonly quotes: Quotes;
  /** How many untrusted inputs had been handed in by the last model turn. */
  #start: number;

  /** A sub-agent's prompt may quote what its `parent` was handed. */
  constructor(state?: PromptState, parent?: PendingPrompt) {
    this.#messages = [...(state?.messages ?? [])];
    this.quotes = parent?.quotes ?? new Quotes(state?.quotes);
    this.#start = state?.start ?? 0;
  }

  addMessage(role: PendingMessage["role"], { text, identifiers }: Passage): void {
    this.#messages.push({ text, identifiers, role, inputsBefore: this.quotes.count });
  }

  /** The waiting messages without what they quote. */
  peek(): (Passage & Pick<PendingMessage, "role">)[] {
    return this.#messages.map(({ role, text, identifiers, inputsBefore }) => {
      const own = this.quotes.remove(text, this.#start, inputsBefore);
      return own === text ? { role, text, identifiers } : { role, ...passageOf([own]) };
    });
  }

  send(): ReturnType<PendingPrompt["peek"]> {
    const messages = this.peek();
    this.#messages = [];
    this.#start = this.quotes.count;
    return messages;
  }

  state(): PromptState {
    return { messages: this.#messages, quotes: this.quotes.state(), start: this.#start };
  }
}
