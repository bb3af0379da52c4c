import { digest, type Message, type ToolDefinition } from "../../../core/src/index.js";

/** A list of messages, as its last one and the list before it. Equal lists are one object, and so are equal messages. */
export interface History {
  readonly message: Message;
  readonly before: History | undefined;
  readonly id: number;
}

/** Every model span repeats its history and its tools. Keeping each once makes memory grow with the turns, not their square. */
export class Histories {
  readonly #messages = new Map<string, Message>();
  readonly #histories = new Map<string, History>();
  readonly #definitions = new Map<string, readonly ToolDefinition[]>();

  add(messages: readonly Message[]): History | undefined {
    let history: History | undefined;
    for (const given of messages) {
      const hash = digest(given, 24);
      const message = keep(this.#messages, hash, given);
      history = keep(this.#histories, `${history?.id}:${hash}`, { message, before: history, id: this.#histories.size });
    }
    return history;
  }

  definitions(list: readonly ToolDefinition[]): readonly ToolDefinition[] {
    return keep(this.#definitions, digest(list, 24), list);
  }
}

export function messagesOf(history: History | undefined): Message[] {
  const messages: Message[] = [];
  for (let at = history; at; at = at.before) messages.push(at.message);
  return messages.reverse();
}

function keep<Value>(kept: Map<string, Value>, key: string, value: Value): Value {
  if (!kept.has(key)) kept.set(key, value);
  return kept.get(key) ?? value;
}
