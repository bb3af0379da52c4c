import { type ByteRecord, FRAME_BYTES } from "./byte-record.js";
import { mergeSorted } from "./merge-sorted.js";
import { RecordCursor } from "./record-cursor.js";
import { TemporaryFile } from "./temporary-file.js";

/** Where a sorted batch of records lies: in which open file, and from where to where. Any thread can read it. */
export type Run = readonly [descriptor: number, start: number, end: number];

const RUNS_AT_ONCE = 1024;
const WRITE_BYTES = 256 * 1024;

/** A temporary file that takes sorted batches of records. */
export class SortedFile extends TemporaryFile {
  readonly #buffer = Buffer.allocUnsafe(WRITE_BYTES);

  addRun(sorted: Iterable<ByteRecord>): Run {
    const buffer = this.#buffer;
    const runStart = this.size;
    let used = 0;
    for (const { bytes, start, end } of sorted) {
      if (used + FRAME_BYTES + end - start > buffer.length) {
        this.append(buffer.subarray(0, used));
        used = 0;
      }
      used = buffer.writeUInt32LE(end - start, used);
      if (used + end - start <= buffer.length) used += bytes.copy(buffer, used, start, end);
      else {
        this.append(buffer.subarray(0, used));
        this.append(bytes.subarray(start, end));
        used = 0;
      }
    }
    this.append(buffer.subarray(0, used));
    return [this.descriptor, runStart, this.size];
  }
}

/** The lines of all the runs, in one order. Each run needs a buffer, so too many are first merged into fewer. */
export function* sortedLines(given: readonly Run[]): Iterable<string> {
  const runs = [...given];
  const merge = (some: readonly Run[]): Iterable<ByteRecord> =>
    mergeSorted(some.map((run) => new RecordCursor(...run)));
  let merged: SortedFile | undefined;
  try {
    while (runs.length > RUNS_AT_ONCE) {
      const surplus = Math.min(RUNS_AT_ONCE, runs.length - RUNS_AT_ONCE + 1);
      merged ??= new SortedFile();
      runs.push(merged.addRun(merge(runs.splice(0, surplus))));
    }
    for (const { bytes, start, end } of merge(runs)) yield bytes.toString("utf8", start, end);
  } finally {
    merged?.close();
  }
}
