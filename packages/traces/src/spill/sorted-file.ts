import { type ByteRecord, FRAME_BYTES } from "./byte-record.js";
import { mergeSorted } from "./merge-sorted.js";
import { RecordCursor } from "./record-cursor.js";
import { TemporaryFile } from "./temporary-file.js";

/** Where a sorted batch of records lies in the file. */
type RunBounds = readonly [start: number, end: number];

const RUNS_AT_ONCE = 1024;
const WRITE_BYTES = 256 * 1024;

/** Sorted batches of records in a temporary file, which come back in one order. */
export class SortedFile {
  readonly #file = new TemporaryFile();
  readonly #runs: RunBounds[] = [];
  readonly #buffer = Buffer.allocUnsafe(WRITE_BYTES);

  addRun(sorted: Iterable<ByteRecord>): void {
    const file = this.#file;
    const buffer = this.#buffer;
    const runStart = file.size;
    let used = 0;
    for (const { bytes, start, end } of sorted) {
      if (used + FRAME_BYTES + end - start > buffer.length) {
        file.append(buffer.subarray(0, used));
        used = 0;
      }
      used = buffer.writeUInt32LE(end - start, used);
      if (used + end - start <= buffer.length) used += bytes.copy(buffer, used, start, end);
      else {
        file.append(buffer.subarray(0, used));
        file.append(bytes.subarray(start, end));
        used = 0;
      }
    }
    file.append(buffer.subarray(0, used));
    this.#runs.push([runStart, file.size]);
  }

  /** One for each run, to be merged. Each needs a buffer, so too many runs are first merged into fewer. */
  cursors(): RecordCursor[] {
    const runs = this.#runs;
    const open = ([start, end]: RunBounds) => new RecordCursor(this.#file, start, end);
    while (runs.length > RUNS_AT_ONCE) {
      const surplus = Math.min(RUNS_AT_ONCE, runs.length - RUNS_AT_ONCE + 1);
      this.addRun(mergeSorted(runs.splice(0, surplus).map(open)));
    }
    return runs.map(open);
  }

  close(): void {
    this.#file.close();
  }
}
