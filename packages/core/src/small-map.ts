/**
 * A map that nearly always holds one entry or none, as a conversation's open calls do. A `Map` allocates a new table
 * each time that it is emptied, which would be several times in every call. Entries keep the order of a `Map`.
 */
export class SmallMap<Value> {
  /** The oldest entry, unless that was deleted while others remained. */
  #first: [key: number, value: Value] | undefined;
  #others: Map<number, Value> | undefined;

  constructor(entries?: Iterable<readonly [key: number, value: Value]>) {
    if (entries) for (const [key, value] of entries) this.set(key, value);
  }

  get size(): number {
    return (this.#first ? 1 : 0) + (this.#others?.size ?? 0);
  }

  get(key: number): Value | undefined {
    return this.#first?.[0] === key ? this.#first[1] : this.#others?.get(key);
  }

  set(key: number, value: Value): void {
    if (this.size === 0 || this.#first?.[0] === key) this.#first = [key, value];
    else this.#others = (this.#others ?? new Map()).set(key, value);
  }

  delete(key: number): void {
    if (this.#first?.[0] === key) this.#first = undefined;
    else this.#others?.delete(key);
  }

  *[Symbol.iterator](): IterableIterator<[key: number, value: Value]> {
    if (this.#first) yield this.#first;
    if (this.#others) yield* this.#others;
  }
}
