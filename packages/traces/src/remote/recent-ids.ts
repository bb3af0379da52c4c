import { LRUCache } from "lru-cache";

/** Twice the largest page. Searches overlap only near each other, so older ids seldom come again. */
const MAX_IDS = 200_000;

/** The ids that a search has lately returned. Forgetting one is harmless, because a repeated span counts once. */
export class RecentIds {
  readonly #ids = new LRUCache<string, true>({ maxSize: MAX_IDS, sizeCalculation: () => 1 });

  /** Returns the items whose ids haven't been seen, and remembers all the ids. */
  keepNew<Item>(items: readonly Item[], idOf: (item: Item) => string): Item[] {
    const fresh = items.filter((item) => !this.#ids.has(idOf(item)));
    for (const item of items) this.#ids.set(idOf(item), true);
    return fresh;
  }
}
