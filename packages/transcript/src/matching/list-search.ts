import { keptIn } from "../../../core/src/index.js";

/**
 * Searches lists whose items get used up, such as a turn's calls as each is given its span. It remembers the stretches
 * that are used up and jumps over them, so taking thousands of items one after another takes linear time.
 */
export class ListSearch<Item> {
  readonly #isUsed: (item: Item) => boolean;
  readonly #step: 1 | -1;
  /** For each list: from the index of a used item, the index where the search goes on. */
  #jumps: WeakMap<readonly Item[], number[]> | undefined;

  /** An item that `isUsed` must stay so, and a list may grow only at its end. */
  constructor(isUsed: (item: Item) => boolean, direction: "forwards" | "backwards" = "forwards") {
    this.#isUsed = isUsed;
    this.#step = direction === "forwards" ? 1 : -1;
  }

  /** The first item from `start` on, in the search's direction, that isn't used and that `fits`. */
  find(list: readonly Item[], start = 0, fits: (item: Item) => boolean = () => true): Item | undefined {
    for (let at = this.#nextUnused(list, start); ; at = this.#nextUnused(list, at + this.#step)) {
      const item = list[at];
      if (item === undefined || fits(item)) return item;
    }
  }

  #nextUnused(list: readonly Item[], start: number): number {
    const isUsedAt = (index: number): boolean => {
      const item = list[index];
      return item !== undefined && this.#isUsed(item);
    };
    if (!isUsedAt(start)) return start;
    this.#jumps ??= new WeakMap();
    const jumps = keptIn(this.#jumps, list, () => []);
    const passed: number[] = [];
    let at = start;
    for (; isUsedAt(at); at = jumps[at] ?? at + this.#step) passed.push(at);
    for (const index of passed) jumps[index] = at;
    return at;
  }
}
