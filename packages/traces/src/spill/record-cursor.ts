import { type ByteRecord, FRAME_BYTES, sortKeyOf } from "./byte-record.js";
import { readTemporary } from "./temporary-file.js";

const READ_BYTES = 32 * 1024;
const USUAL_KEY_BYTES = 1024;

/** Reads the records of one sorted run in a file, one after another. */
export class RecordCursor {
  /** The sort key of the current record. */
  sortKey = "";
  readonly #descriptor: number;
  readonly #runEnd: number;
  readonly #buffer: Buffer;
  /** The places in the file of what is in the buffer, and of the record. */
  #bufferStart = 0;
  #bufferEnd = 0;
  #start = 0;
  #end: number;

  constructor(descriptor: number, start: number, end: number) {
    this.#descriptor = descriptor;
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
    const length = Math.min(this.#end - this.#start, USUAL_KEY_BYTES);
    const start = this.#buffered(this.#start, this.#start + length);
    this.sortKey = sortKeyOf(this.#buffer, start, start + length);
    if (this.sortKey.length === USUAL_KEY_BYTES) {
      const whole = this.take();
      this.sortKey = sortKeyOf(whole.bytes, whole.start, whole.end);
    }
    return true;
  }

  /** The current record, valid until the cursor moves. A long one is read only now, so idle cursors stay small. */
  take(): ByteRecord {
    const length = this.#end - this.#start;
    if (length > this.#buffer.length) {
      const bytes = Buffer.allocUnsafe(length);
      readTemporary(this.#descriptor, bytes, this.#start);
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
      readTemporary(this.#descriptor, this.#buffer.subarray(0, this.#bufferEnd - start), start);
    }
    return start - this.#bufferStart;
  }
}
