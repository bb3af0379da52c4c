import { hash } from "node:crypto";

export const DIGEST_BYTES = 12;
const WORDS = DIGEST_BYTES / 4;
const FIRST_SLOTS = 1024;

/**
 * A hash table in memory that threads share. A slot has `WORDS` integers, all zero if it is empty. At most half are
 * used.
 */
export type DigestTable = Int32Array;

export function digestOf(key: string): Buffer {
  return hash("sha256", key, "buffer").subarray(0, DIGEST_BYTES);
}

/** The digests that stand one after another in these bytes. */
export function* digestsIn({ buffer, byteOffset, length }: Uint8Array): Iterable<Buffer> {
  for (let at = 0; at < length; at += DIGEST_BYTES) yield Buffer.from(buffer, byteOffset + at, DIGEST_BYTES);
}

/** Any thread may ask. It may miss a digest that is added meanwhile. */
export function tableHas(table: DigestTable, digest: Buffer): boolean {
  return !isEmpty(table, slotOf(table, wordsOf(digest)));
}

/** A set of digests that one thread adds to, and that others can search without a copy. */
export class DigestSet {
  table = newTable(FIRST_SLOTS);
  size = 0;

  /** Returns false if the set already had it. */
  add(digest: Buffer): boolean {
    const words = wordsOf(digest);
    const slot = slotOf(this.table, words);
    if (!isEmpty(this.table, slot)) return false;
    this.table.set(words, slot);
    if (++this.size > this.table.length / WORDS / 2) this.#grow();
    return true;
  }

  #grow(): void {
    const old = this.table;
    this.table = newTable((2 * old.length) / WORDS);
    for (let at = 0; at < old.length; at += WORDS) {
      if (isEmpty(old, at)) continue;
      const words = [old[at] ?? 0, old[at + 1] ?? 0, old[at + 2] ?? 0] as const;
      this.table.set(words, slotOf(this.table, words));
    }
  }
}

type Words = readonly [number, number, number];

function newTable(slots: number): DigestTable {
  return new Int32Array(new SharedArrayBuffer(slots * DIGEST_BYTES));
}

function wordsOf(digest: Buffer): Words {
  return [digest.readInt32LE(0), digest.readInt32LE(4), digest.readInt32LE(8)];
}

function isEmpty(table: DigestTable, at: number): boolean {
  return table[at] === 0 && table[at + 1] === 0 && table[at + 2] === 0;
}

/** Where the digest is, or else the empty slot where it belongs. */
function slotOf(table: DigestTable, [first, second, third]: Words): number {
  let at = ((first >>> 0) % (table.length / WORDS)) * WORDS;
  while (!isEmpty(table, at) && (table[at] !== first || table[at + 1] !== second || table[at + 2] !== third))
    at = (at + WORDS) % table.length;
  return at;
}
