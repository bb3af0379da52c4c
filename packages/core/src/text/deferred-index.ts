import { WEIGHTS } from "../weights.js";

/** Building an index costs about as much as searching the items for this many keys. */
const SEARCHES = 32;

/** Takes an entry for a key, and says whether to go on reading. */
export type Visit<Entry> = (key: string, entry: Entry) => boolean;

/**
 * Visits an item's entries in order. Given a `wanted` key, it may pass over those of any other, which is far faster.
 */
export type Reader<Item, Entry> = (item: Item, visit: Visit<Entry>, wanted?: string) => void;

interface Options {
  /** How many entries are kept for one key. */
  readonly entriesPerKey?: number;
  /** Leaves out an entry that its key has already. */
  readonly distinct?: boolean;
  /** The index leaves out any keys past this many. */
  readonly maxKeys?: number;
}

interface Search<Entry> {
  /** How many of the items it has read. */
  read: number;
  readonly entries: Entry[];
}

const NONE: readonly never[] = [];

/**
 * Finds the first entries for a key in a growing list of items. Most results are asked for a few values or for none, so
 * it searches the items for each of the first keys. It indexes them only once many different keys were asked for.
 */
export class DeferredIndex<Item, Entry> {
  readonly #items: readonly Item[];
  readonly #reader: Reader<Item, Entry>;
  readonly #entriesPerKey: number;
  readonly #distinct: boolean;
  readonly #maxKeys: number;
  #searches: Map<string, Search<Entry>> | undefined;
  #index: Map<string, Entry[]> | undefined;
  #indexed = 0;
  #entries = 0;

  /** Its owner may add to `items` later. */
  constructor(
    items: readonly Item[],
    reader: Reader<Item, Entry>,
    { entriesPerKey = 1, distinct = false, maxKeys = Number.POSITIVE_INFINITY }: Options = {},
  ) {
    this.#items = items;
    this.#reader = reader;
    this.#entriesPerKey = entriesPerKey;
    this.#distinct = distinct;
    this.#maxKeys = maxKeys;
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    const keys = (this.#index ?? this.#searches)?.size ?? 0;
    return WEIGHTS.key * keys + WEIGHTS.place * this.#entries;
  }

  get isBuilt(): boolean {
    return this.#index !== undefined;
  }

  entriesOf(key: string): readonly Entry[] {
    if (this.#items.length === 0) return NONE;
    const search = this.#index ? undefined : this.#searchFor(key);
    if (!search) return this.build().get(key) ?? NONE;
    const { entries } = search;
    const hasRoom = (): boolean => entries.length < this.#entriesPerKey;
    const visit: Visit<Entry> = (found, entry) => {
      if (found === key) this.#append(entries, entry);
      return hasRoom();
    };
    for (; search.read < this.#items.length && hasRoom(); search.read++)
      this.#reader(this.#items[search.read] as Item, visit, key);
    return entries;
  }

  /** Indexes the items that aren't indexed yet. */
  build(): ReadonlyMap<string, readonly Entry[]> {
    if (!this.#index) {
      this.#index = new Map();
      this.#searches = undefined;
      this.#entries = 0;
    }
    for (; this.#indexed < this.#items.length; this.#indexed++)
      this.#reader(this.#items[this.#indexed] as Item, this.#addToIndex);
    return this.#index;
  }

  readonly #addToIndex: Visit<Entry> = (key, entry) => {
    const entries = this.#index?.get(key);
    if (entries) this.#append(entries, entry);
    else if (this.#index && this.#index.size < this.#maxKeys) this.#index.set(key, [entry]);
    return true;
  };

  /** Undefined once too many keys were asked for. */
  #searchFor(key: string): Search<Entry> | undefined {
    this.#searches ??= new Map();
    if (!this.#searches.has(key) && this.#searches.size < SEARCHES) this.#searches.set(key, { read: 0, entries: [] });
    return this.#searches.get(key);
  }

  #append(entries: Entry[], entry: Entry): void {
    if (entries.length === this.#entriesPerKey || (this.#distinct && entries.includes(entry))) return;
    entries.push(entry);
    this.#entries++;
  }
}
