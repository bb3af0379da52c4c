import { SPILL_BYTES } from "./spill.js";
import { TemporaryFile } from "./temporary-file.js";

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
    if (this.#held <= SPILL_BYTES) return;
    this.#file ??= new TemporaryFile();
    const block = Buffer.from(this.#pieces.join(""));
    this.#blocks.push({ start: this.#file.size, bytes: block.length });
    this.#file.append(block);
    this.#pieces = [];
    this.#held = 0;
  }

  /** Brings it all into memory, and frees the file. */
  read(): string {
    const blocks = this.#blocks.map(({ start, bytes }) => {
      const block = Buffer.allocUnsafe(bytes);
      this.#file?.read(block, start);
      return block.toString();
    });
    const text = blocks.concat(this.#pieces).join("");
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
