import { digest } from "../../../core/src/index.js";
import { compareText, sortedByKey } from "../text/order.js";
import { Spool } from "./spool.js";

/** Items are grouped by this many hex digits of their hash, and one group at a time is sorted in memory. */
const GROUP_DIGITS = 4;

interface IndexEntry {
  readonly hash: string;
  readonly place: number;
  /** The place of the entry that was added to the same group before it. */
  readonly previous: number | undefined;
}

/**
 * Items that can be read many times, though their input is a pipe or larger than memory. They come back in the order
 * of their ids' hashes. That is the same for any order of input, and the first of them are a fair sample of all.
 */
export class ShuffledSpool<Item extends { readonly id: string }> implements Iterable<Item> {
  size = 0;
  readonly #spool: Spool<Item | IndexEntry>;
  /** The place of each group's latest entry. The rest of the index is in the spool, so memory doesn't grow with it. */
  readonly #latest = new Map<string, number>();

  constructor(memoryBytes?: number) {
    this.#spool = new Spool(memoryBytes);
  }

  add(item: Item): void {
    const hash = digest(item.id, 16);
    const group = hash.slice(0, GROUP_DIGITS);
    const entry = { hash, place: this.#spool.add(item), previous: this.#latest.get(group) };
    this.#latest.set(group, this.#spool.add(entry));
    this.size++;
  }

  *[Symbol.iterator](): Iterator<Item> {
    for (const [, latest] of sortedByKey(this.#latest)) {
      const entries = this.#entriesUpTo(latest).sort((a, b) => compareText(a.hash, b.hash));
      for (const { place } of entries) yield this.#spool.at(place) as Item;
    }
  }

  close(): void {
    this.#spool.close();
  }

  /** A group's entries, in the order in which they were added. */
  #entriesUpTo(latest: number): IndexEntry[] {
    const entries: IndexEntry[] = [];
    for (let at: number | undefined = latest; at !== undefined; at = entries.at(-1)?.previous)
      entries.push(this.#spool.at(at) as IndexEntry);
    return entries.reverse();
  }
}
