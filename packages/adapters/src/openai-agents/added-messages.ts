import type { AgentInputItem } from "@openai/agents";
import { callIdOf, inputMessageOf } from "./items.js";
import { markMessage } from "./marks.js";
import { asItems, itemsOf, type State } from "./run-state.js";

/**
 * Finds the user and system messages that a filter adds or rewrites, which may hold a model's words. Make it before the
 * filter runs, since a filter may change items in place.
 */
export class AddedMessages {
  readonly #items: ReadonlySet<AgentInputItem>;
  readonly #messages: ReadonlySet<string | undefined>;
  readonly #callIds: readonly (string | undefined)[];

  /** `accepted` are other messages that are known to be the host's. */
  constructor(before: readonly AgentInputItem[], accepted: readonly AgentInputItem[] = []) {
    this.#items = new Set(before);
    this.#messages = new Set([...before, ...accepted].map(keyOf));
    this.#callIds = before.map(callIdOf);
  }

  /** The filter's result with those messages marked, so that no later request takes them for the host's either. */
  mark(after: readonly AgentInputItem[]): AgentInputItem[] {
    const kept = new Set(after.map(callIdOf));
    const mark = this.#callIds.every((id) => id === undefined || kept.has(id)) ? "hearsay" : "source";
    return after.map((item) => {
      if (!this.#isAdded(item)) return item;
      // The SDK knows its own items by identity. Any other may be a constant of the app's.
      return markMessage(this.#items.has(item) && !Object.isFrozen(item) ? item : { ...item }, mark);
    });
  }

  /** The same for a handoff's filter, whose result the SDK has put in the state. */
  markIn(state: State): void {
    const marked = this.mark(itemsOf(state));
    const input = asItems(state._originalInput);
    if (input.some((item) => this.#isAdded(item))) state._originalInput = marked.slice(0, input.length);
    const generated = state._generatedItems.filter((item) => item.type !== "tool_approval_item" && item.rawItem);
    for (const [at, item] of generated.entries()) Object.assign(item, { rawItem: marked[input.length + at] });
  }

  #isAdded(item: AgentInputItem): boolean {
    const key = keyOf(item);
    return key !== undefined && !this.#messages.has(key);
  }
}

function keyOf(item: AgentInputItem): string | undefined {
  const message = inputMessageOf(item);
  return message && `${message.role}\n${message.content}`;
}
