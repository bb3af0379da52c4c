import { decodeJson, type Json } from "../../../core/src/index.js";
import { flattened } from "./attribute-values.js";

/**
 * Reads a series of JSON lists in which each usually extends the one before, as an agent's prompts do. It remembers the
 * latest, so that only the new items are decoded.
 */
export class GrowingList<Item> {
  readonly #readItem: (item: Json) => Item;
  /** The latest list's text, without its closing bracket. */
  #opening = "";
  #items: readonly Item[] = [];

  constructor(readItem: (item: Json) => Item) {
    this.#readItem = readItem;
  }

  /** Undefined unless the text is a complete list that isn't empty and has no white space around it. */
  read(text: string): readonly Item[] | undefined {
    if (text[0] !== "[" || text.at(-1) !== "]") return undefined;
    const { length } = this.#opening;
    // Comparing a slice is faster than `startsWith`, which goes a character at a time.
    const repeats = length > 0 && text.slice(0, length) === this.#opening;
    if (repeats && text.length === length + 1) return this.#items;
    const grew = repeats && text[length] === ",";
    const added = decodeJson(grew ? `[${text.slice(length + 1)}` : text);
    if (!Array.isArray(added) || added.length === 0) return undefined;
    this.#items = grew ? this.#items.concat(this.itemsOf(added)) : this.itemsOf(added);
    this.#opening = text.slice(0, -1);
    return this.#items;
  }

  /** A list inside the list stands for its items. */
  itemsOf(list: readonly Json[]): Item[] {
    return flattened(list).map((item) => this.#readItem(item));
  }
}
