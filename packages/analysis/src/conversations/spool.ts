import { deserialize, serialize } from "node:v8";
import { TemporaryFile, withoutDeepParts } from "../../../traces/src/index.js";

const MEMORY_BYTES = 32 * 1024 * 1024;
const LENGTH_BYTES = 4;

/** Keeps copies of plain data, the first in memory and the rest in a temporary file. */
export class Spool<Item> {
  readonly #memoryBytes: number;
  #memory: Buffer | undefined;
  #used = 0;
  #file: TemporaryFile | undefined;

  constructor(memoryBytes = MEMORY_BYTES) {
    this.#memoryBytes = memoryBytes;
  }

  /** Returns the place to give to `at`. The places in the file follow those in memory. */
  add(item: Item): number {
    const bytes = serialize(withoutDeepParts(item));
    const record = Buffer.concat([Buffer.allocUnsafe(LENGTH_BYTES), bytes]);
    record.writeUInt32LE(bytes.length);
    if (this.#used + record.length <= this.#memoryBytes) {
      this.#memory ??= Buffer.allocUnsafe(this.#memoryBytes);
      this.#used += record.copy(this.#memory, this.#used);
      return this.#used - record.length;
    }
    this.#file ??= new TemporaryFile();
    this.#file.append(record);
    return this.#memoryBytes + this.#file.size - record.length;
  }

  at(place: number): Item {
    const length = this.#read(place, LENGTH_BYTES).readUInt32LE();
    return deserialize(this.#read(place + LENGTH_BYTES, length)) as Item;
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
    this.#memory = undefined;
  }

  #read(place: number, length: number): Buffer {
    if (this.#memory && place < this.#memoryBytes) return this.#memory.subarray(place, place + length);
    if (!this.#file) throw new RangeError("The spool is closed.");
    const bytes = Buffer.allocUnsafe(length);
    this.#file.read(bytes, place - this.#memoryBytes);
    return bytes;
  }
}
