import { type ByteRecord, FRAME_BYTES, headOf } from "./byte-record.js";
import type { TemporaryFile } from "./temporary-file.js";

const READ_BYTES = 32 * 1024;
const USUAL_HEAD_BYTES = 1024;

/** Stands at one record of a run at a time. */
export class RecordCursor {
  /** That of the record that `take` will give. */
  head = "";
  readonly #file: TemporaryFile;
  readonly #runEnd: number;
  readonly #buffer: Buffer;
  /** The places in the file of what is in the buffer, and of the record. */
  #bufferStart = 0;
  #bufferEnd = 0;
  #start = 0;
  #end: number;

  constructor(file: TemporaryFile, start: number, end: number) {
    this.#file = file;
    this.#runEnd = end;
    this.#buffer = Buffer.allocUnsafe(Math.min(READ_BYTES, end - start));
    this.#end = start;
  }

  /** Moves to the next record, if there is one. */
  advance(): boolean {
    if (this.#end === this.#runEnd) return false;
    const frame = this.#buffered(this.#end, this.#end + FRAME_BYTES);
    this.#start = this.#end + FRAME_BYTES;
    this.#end = this.#start + this.#buffer.readUInt32LE(frame);
    const length = Math.min(this.#end - this.#start, USUAL_HEAD_BYTES);
    const start = this.#buffered(this.#start, this.#start + length);
    this.head = headOf(this.#buffer, start, start + length);
    if (this.head.length === USUAL_HEAD_BYTES) {
      const whole = this.take();
      this.head = headOf(whole.bytes, whole.start, whole.end);
    }
    return true;
  }

  /** Good until the cursor moves. A long record isn't kept, since every run may stand at one. */
  take(): ByteRecord {
    const length = this.#end - this.#start;
    if (length > this.#buffer.length) {
      const bytes = Buffer.allocUnsafe(length);
      this.#file.read(bytes, this.#start);
      return { bytes, start: 0, end: length };
    }
    const start = this.#buffered(this.#start, this.#end);
    return { bytes: this.#buffer, start, end: start + length };
  }

  /** Where in the buffer this part of the file starts, once it is there. */
  #buffered(start: number, end: number): number {
    if (end > this.#bufferEnd) {
      this.#bufferStart = start;
      this.#bufferEnd = Math.min(start + this.#buffer.length, this.#runEnd);
      this.#file.read(this.#buffer.subarray(0, this.#bufferEnd - start), start);
    }
    return start - this.#bufferStart;
  }
}
