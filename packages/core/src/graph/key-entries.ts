import { keptIn } from "../collections.js";
import { ANY_KEY } from "./events.js";

/** A shorter list of keys is filed at once. */
const LONG_LIST = 32;
/** Filing the keys that wait costs about as much as searching them this many times. */
const SEARCHES = 16;

export type Update<Entry> = (entry: Entry | undefined) => Entry;

interface Offer<Entry> {
  readonly keys: readonly string[];
  readonly update: Update<Entry>;
}

interface Search<Entry> {
  /** How many of the waiting offers it has read. */
  read: number;
  entry: Entry | undefined;
}

/**
 * One entry for each key, which each offer of that key updates. Results offer thousands of keys, and calls seek a few.
 * So from the first long list on, offers wait and are searched, until many different keys have been sought.
 */
export class KeyEntries<Entry> {
  /** The entry that all offers update, for an event whose own keys couldn't all be read. */
  ofEveryOffer: Entry | undefined;
  readonly #filed = new Map<string, Entry>();
  /** Keys past this many count as `ANY_KEY`. */
  readonly #capacity: number;
  #waiting:
    | { readonly offers: Offer<Entry>[]; readonly searches: Map<string, Search<Entry>>; keys: number }
    | undefined;

  constructor(capacity: number) {
    this.#capacity = capacity;
  }

  offer(keys: readonly string[], update: Update<Entry>): void {
    this.ofEveryOffer = update(this.ofEveryOffer);
    if (!this.#waiting && keys.length < LONG_LIST) {
      this.#file(keys, update);
      return;
    }
    this.#waiting ??= { offers: [], searches: new Map(), keys: 0 };
    this.#waiting.offers.push({ keys, update });
    this.#waiting.keys += keys.length;
    // Only filing tells which keys there is room for.
    if (this.#filed.size + this.#waiting.keys > this.#capacity) this.#fileWaiting();
  }

  get(key: string): Entry | undefined {
    if (this.#waiting?.searches.size === SEARCHES && !this.#waiting.searches.has(key)) this.#fileWaiting();
    if (!this.#waiting) return this.#filed.get(key);
    const { offers, searches } = this.#waiting;
    const search = keptIn(searches, key, () => ({ read: 0, entry: this.#filed.get(key) }));
    for (const { keys, update } of offers.slice(search.read))
      if (keys.includes(key)) search.entry = update(search.entry);
    search.read = offers.length;
    return search.entry;
  }

  #fileWaiting(): void {
    for (const { keys, update } of this.#waiting?.offers ?? []) this.#file(keys, update);
    this.#waiting = undefined;
  }

  #file(keys: readonly string[], update: Update<Entry>): void {
    const filed = this.#filed;
    for (const key of keys) {
      const kept = filed.size < this.#capacity || filed.has(key) ? key : ANY_KEY;
      filed.set(kept, update(filed.get(kept)));
    }
  }
}
