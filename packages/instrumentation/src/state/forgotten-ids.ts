import { createHash, randomUUID } from "node:crypto";

const GENERATED = /^spangate-[\da-f-]{36}$/;
const BITS = 2 ** 27;
const PROBES = 7;

export function generateId(): string {
  return `spangate-${randomUUID()}`;
}

/**
 * The ids of conversations whose state was dropped, as a Bloom filter of 16 MB. It never misses one. It mistakes a new
 * id for a forgotten one about once in 500 after ten million, which only makes the gate stricter.
 */
export class ForgottenIds {
  #bits: Uint8Array | undefined;

  add(id: string): void {
    if (GENERATED.test(id)) return;
    this.#bits ??= new Uint8Array(BITS / 8);
    for (const bit of bitsOf(id)) this.#bits[bit >>> 3] = (this.#bits[bit >>> 3] ?? 0) | (1 << (bit & 7));
  }

  /** A host can only have a generated id from an earlier request, in this process or another. */
  has(id: string): boolean {
    return GENERATED.test(id) || this.wasAdded(id);
  }

  wasAdded(id: string): boolean {
    const bits = this.#bits;
    return bits !== undefined && bitsOf(id).every((bit) => ((bits[bit >>> 3] ?? 0) & (1 << (bit & 7))) !== 0);
  }
}

function bitsOf(id: string): number[] {
  const hash = createHash("sha256").update(id).digest();
  return Array.from({ length: PROBES }, (_, probe) => hash.readUInt32LE(probe * 4) % BITS);
}
