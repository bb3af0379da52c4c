/** Up to this many values, searching a list is cheaper than making a `Set`. */
const SHORT_LIST = 8;

/** The distinct values that a scan has found, in order. The scan stops once there are `limit` of them. */
export class Found {
  readonly values: string[] = [];
  readonly #limit: number;
  #set: Set<string> | undefined;

  constructor(limit = Number.POSITIVE_INFINITY) {
    this.#limit = limit;
  }

  get isFull(): boolean {
    return this.values.length >= this.#limit;
  }

  add(value: string): void {
    const { values } = this;
    if (values.length === SHORT_LIST) this.#set ??= new Set(values);
    const isNew = this.#set ? this.#set.size < this.#set.add(value).size : !values.includes(value);
    if (isNew) values.push(value);
  }
}
