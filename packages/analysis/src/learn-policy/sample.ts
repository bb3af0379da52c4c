import { compareText } from "../text/order.js";

/** Keeps memory bounded, however many conversations there are. */
const SAMPLE_SIZE = 2000;

/** Keeps the items whose keys sort first. With hashes for keys, that is a fair sample whatever order they come in. */
export class Sample<Item> {
  readonly #keyOf: (item: Item) => string;
  #items: Item[] = [];

  constructor(keyOf: (item: Item) => string) {
    this.#keyOf = keyOf;
  }

  add(item: Item): void {
    if (this.#items.push(item) >= 2 * SAMPLE_SIZE) this.#items = this.items();
  }

  items(): Item[] {
    return this.#items.toSorted((a, b) => compareText(this.#keyOf(a), this.#keyOf(b))).slice(0, SAMPLE_SIZE);
  }
}
