import { deserialize, serialize } from "node:v8";
import { type StoredConversation, TemporaryFile } from "../../../traces/src/index.js";

const MEMORY_BYTES = 32 * 1024 * 1024;

/** Conversations that can be read many times, though their input is a pipe or larger than memory. */
export class Spool implements Iterable<StoredConversation> {
  /** Each one's bytes, or their length once they go to the file. */
  readonly #items: (Buffer | number)[] = [];
  #room: number;
  #file: TemporaryFile | undefined;

  constructor(memoryBytes = MEMORY_BYTES) {
    this.#room = memoryBytes;
  }

  get size(): number {
    return this.#items.length;
  }

  add(conversation: StoredConversation): void {
    const bytes = serialize(conversation);
    this.#room -= bytes.length;
    if (this.#room < 0) {
      this.#file ??= new TemporaryFile();
      this.#file.append(bytes);
    }
    this.#items.push(this.#room < 0 ? bytes.length : bytes);
  }

  *[Symbol.iterator](): Iterator<StoredConversation> {
    let start = 0;
    for (const item of this.#items) {
      const bytes = typeof item === "number" ? Buffer.allocUnsafe(item) : item;
      if (typeof item === "number") {
        this.#file?.read(bytes, start);
        start += item;
      }
      yield deserialize(bytes) as StoredConversation;
    }
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }
}
