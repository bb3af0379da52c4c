import { StringDecoder } from "node:string_decoder";
import { mergeSorted } from "./merge-sorted.js";
import { TemporaryFile } from "./temporary-file.js";

/** Where a sorted batch of lines lies in the file. */
type Run = readonly [start: number, end: number];

const RUNS_AT_ONCE = 1024;
const READ_BYTES = 16 * 1024;
const WRITE_BYTES = 1024 * 1024;
const MOST_BYTES_A_CHARACTER = 3;

// Shared by all runs, since each use ends before the next starts.
const readBuffer = Buffer.allocUnsafe(READ_BYTES);
const writeBuffer = Buffer.allocUnsafe(WRITE_BYTES);

/** Sorts more lines than fit in memory. */
export class SortedLines {
  #held: string[] = [];
  readonly #runs: Run[] = [];
  #file: TemporaryFile | undefined;

  add(line: string): void {
    this.#held.push(line);
  }

  /** Moves the lines that are in memory to disk. */
  spill(): void {
    if (this.#held.length > 0) this.#write(this.#held.sort());
    this.#held = [];
  }

  sorted(): Iterable<string> {
    const file = this.#file;
    if (!file) return this.#held.sort();
    this.spill();
    const merged = (runs: Run[]) => mergeSorted(runs.map((run) => linesOf(file, run)));
    while (this.#runs.length > RUNS_AT_ONCE) this.#write(merged(this.#runs.splice(0, RUNS_AT_ONCE)));
    return merged(this.#runs);
  }

  close(): void {
    this.#file?.close();
    this.#file = undefined;
  }

  #write(lines: Iterable<string>): void {
    this.#file ??= new TemporaryFile();
    const file = this.#file;
    const start = file.size;
    const buffer = writeBuffer;
    let used = 0;
    for (const line of lines) {
      const most = line.length * MOST_BYTES_A_CHARACTER + 1;
      if (used + most > buffer.length) {
        file.append(buffer.subarray(0, used));
        used = 0;
      }
      if (most > buffer.length) file.append(Buffer.from(line));
      else used += buffer.write(line, used);
      used = buffer.writeUInt8(0x0a, used);
    }
    file.append(buffer.subarray(0, used));
    this.#runs.push([start, file.size]);
  }
}

function* linesOf(file: TemporaryFile, [start, end]: Run): Iterable<string> {
  const decoder = new StringDecoder("utf8");
  let pending = "";
  for (let at = start; at < end; ) {
    const bytes = file.read(readBuffer, at, end);
    at += bytes.length;
    const lines = decoder.write(bytes).split("\n");
    lines[0] = pending + lines[0];
    pending = lines.pop() ?? "";
    yield* lines;
  }
}
