import { keptIn } from "../../../core/src/index.js";
import { sortedByKey } from "../text/order.js";

/**
 * A map that keeps only the keys that sort first. Unlike keeping those that came first, that gives the same entries in
 * any order of input, and an entry that is there at the end was never dropped on the way.
 */
export class SmallestKeys<Value> {
  #entries = new Map<string, Value>();
  readonly #limit: number;
  readonly #create: () => Value;

  constructor(limit: number, create: () => Value) {
    this.#limit = limit;
    this.#create = create;
  }

  /** Whether keys may have been dropped. */
  get isFull(): boolean {
    return this.#entries.size >= this.#limit;
  }

  at(key: string): Value {
    if (this.#entries.size >= 2 * this.#limit) this.#entries = new Map(this.entries());
    return keptIn(this.#entries, key, this.#create);
  }

  entries(): [key: string, value: Value][] {
    return sortedByKey(this.#entries).slice(0, this.#limit);
  }
}
