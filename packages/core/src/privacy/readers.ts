import { keptIn } from "../collections.js";
import { WEIGHTS } from "../weights.js";
import type { RecordContent } from "./split-records.js";

/** Going through a list this short costs less than remembering anything about it. */
const SHORT_LIST = 16;

/** Finds the first of some records that an audience may not read. Records are given by their numbers, in order. */
export class Readers {
  readonly #records: readonly RecordContent[];
  readonly #readerSets = new Map<readonly string[], ReadonlySet<string>>();
  /** For each long list of records and each reader: how many records at its start that reader is known to be allowed. */
  readonly #allowed = new Map<readonly number[], Map<string, number>>();
  #keys = 0;

  /** These records, and any list of their numbers, may grow only at the end. */
  constructor(records: readonly RecordContent[]) {
    this.#records = records;
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return WEIGHTS.key * this.#keys;
  }

  /** `audience` has the `wholeKeyOf` each member. An empty one is the public, who may read nothing. */
  firstClosedTo(audience: readonly string[], list: readonly number[]): number | undefined {
    let first = audience.length === 0 ? 0 : list.length;
    for (const reader of audience) first = Math.min(first, this.#countAllowed(reader, list));
    return list[first];
  }

  mayRead(reader: string, { readers }: RecordContent): boolean {
    if (readers.length <= SHORT_LIST) return readers.includes(reader);
    return keptIn(this.#readerSets, readers, () => {
      this.#keys += readers.length;
      return new Set(readers);
    }).has(reader);
  }

  #countAllowed(reader: string, list: readonly number[]): number {
    const known = this.#allowed.get(list)?.get(reader);
    let count = known ?? 0;
    for (; count < list.length; count++) {
      const record = this.#records[list[count] ?? -1];
      if (!record || !this.mayRead(reader, record)) break;
    }
    if (count <= SHORT_LIST) return count;
    if (known === undefined) this.#keys++;
    keptIn(this.#allowed, list, () => new Map()).set(reader, count);
    return count;
  }
}
