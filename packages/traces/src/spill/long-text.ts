import { SPILL_BYTES } from "./spill.js";
import { TemporaryFile } from "./temporary-file.js";

const BLOCK_CHARACTERS = 64 * 1024;

/** Collects a text that may prove too long to use, mostly in a temporary file. No piece may end inside a character. */
export class LongText {
  #pieces: string[] = [];
  #held = 0;
  #file: TemporaryFile | undefined;
  /** Where each block lies in the file. */
  #blocks: { start: number; bytes: number }[] = [];

  add(piece: string): void {
    this.#pieces.push(piece);
    this.#held += piece.length;
    if (this.#held <= (this.#file ? BLOCK_CHARACTERS : SPILL_BYTES)) return;
    this.#file ??= new TemporaryFile();
    let text = "";
    for (const each of this.#pieces) {
      text += each;
      if (text.length < BLOCK_CHARACTERS) continue;
      const block = Buffer.from(text);
      this.#blocks.push({ start: this.#file.size, bytes: block.length });
      this.#file.append(block);
      text = "";
    }
    this.#pieces = [text];
    this.#held = text.length;
  }

  /** The text, a little at a time. */
  *pieces(): Iterable<string> {
    let buffer = Buffer.alloc(0);
    for (const { start, bytes } of this.#blocks) {
      if (buffer.length < bytes) buffer = Buffer.allocUnsafe(bytes);
      this.#file?.read(buffer.subarray(0, bytes), start);
      yield buffer.toString("utf8", 0, bytes);
    }
    yield* this.#pieces;
  }

  /** Brings it all into memory, and frees the file. */
  read(): string {
    const text = [...this.pieces()].join("");
    this.clear();
    this.#pieces = [text];
    return text;
  }

  clear(): void {
    this.#file?.close();
    this.#file = undefined;
    this.#blocks = [];
    this.#pieces = [];
    this.#held = 0;
  }
}
