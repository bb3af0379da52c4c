import { compileAllowList, type Value } from "../../../core/src/index.js";
import { compareText } from "../text/order.js";

/** More than a reviewer would check. It also bounds memory. */
const MAX_SPELLINGS = 20;

/** The distinct values of one argument, and how many conversations had each, until there are too many. */
export class SeenValues {
  #spellings: Map<string, Value> | undefined = new Map();
  readonly #conversations = new Map<string, number>();

  /** Takes the values of one conversation. Only a `conclusive` one counts towards how often a value recurs. */
  add(values: readonly Value[], conclusive: boolean): void {
    for (const value of values) this.#spellings?.set(JSON.stringify([value.text, value.key]), value);
    if (!this.#spellings || this.#spellings.size > MAX_SPELLINGS) {
      this.giveUp();
      return;
    }
    for (const name of new Set(values.map(({ key, text }) => key ?? text)))
      this.#conversations.set(name, (this.#conversations.get(name) ?? 0) + Number(conclusive));
  }

  giveUp(): void {
    this.#spellings = undefined;
    this.#conversations.clear();
  }

  get seenOnce(): number {
    return [...this.#conversations.values()].filter((count) => count < 2).length;
  }

  /** An allow list for just these values, or undefined when they can't be listed. */
  list(): string[] | undefined {
    if (!this.#spellings) return undefined;
    const listed: string[] = [];
    for (const [, value] of [...this.#spellings].sort(([a], [b]) => compareText(a, b)))
      if (!compileAllowList(listed)(value)) listed.push(value.text);
    return listed;
  }
}
