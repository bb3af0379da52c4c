import { isDeepStrictEqual } from "node:util";
import type { Message, ToolDefinition } from "../../../core/src/index.js";
import { Histories, type History } from "../foreign-spans/histories.js";

/** `Histories` that hashes only what differs from the last thing in the same place, which is seldom within a trace. */
export class QuickHistories extends Histories {
  readonly #next = new Map<History | undefined, Map<Message, History>>();
  readonly #latest = new Map<History | undefined, History>();
  #definitions: readonly ToolDefinition[] | undefined;
  #count = 0;

  override add(messages: readonly Message[]): History | undefined {
    let history: History | undefined;
    for (const message of messages) history = this.extend(history, message);
    return history;
  }

  extend(before: History | undefined, given: Message): History {
    const latest = this.#latest.get(before);
    if (latest && isDeepStrictEqual(latest.message, given)) return latest;
    const message = super.add([given])?.message ?? given;
    const next = this.#next.get(before) ?? new Map<Message, History>();
    const history = next.get(message) ?? { message, before, id: this.#count++ };
    this.#next.set(before, next.set(message, history));
    this.#latest.set(before, history);
    return history;
  }

  override definitions(list: readonly ToolDefinition[]): readonly ToolDefinition[] {
    if (!this.#definitions || !isDeepStrictEqual(this.#definitions, list)) this.#definitions = super.definitions(list);
    return this.#definitions;
  }
}
