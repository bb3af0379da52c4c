import { closeSync } from "node:fs";
import { type ByteRecord, partitionOf, sortKeyOf } from "./byte-record.js";
import { type Run, SortedFile } from "./sorted-file.js";

/** About how much of the input is held in memory before it goes to temporary files. */
export const SPILL_BYTES = 16 * 1024 * 1024;

const MOST_BUFFER_BYTES = 2 ** 30;
const MOST_BYTES_A_CHARACTER = 3;

/** A file of one stream's lines. It is plain data, so it can be passed to another thread. */
export interface SpilledFile<Name extends string> {
  readonly stream: Name;
  readonly descriptor: number;
  /** The sorted runs of each partition. */
  readonly partitions: readonly (readonly Run[])[];
}

interface OpenStream {
  readonly file: SortedFile;
  readonly partitions: readonly Run[][];
  /** Where each of its lines that are in memory starts and ends. */
  held: number[];
}

/**
 * Writes named streams of lines to temporary files, within one allowance of memory. A stream is split into partitions
 * by the first field of its lines, and `sortedLines` gives a partition back sorted by the first two.
 */
export class Spill<Name extends string> {
  readonly #limit: number;
  readonly #partitionsOf: (name: Name) => number;
  readonly #streams = new Map<Name, OpenStream>();
  #buffer: Buffer | undefined;
  #used = 0;
  /** Of all the lines so far. */
  characters = 0;

  constructor(limit = SPILL_BYTES, partitionsOf: (name: Name) => number = () => 1) {
    this.#limit = Math.max(0, Math.min(Math.floor(limit), MOST_BUFFER_BYTES));
    this.#partitionsOf = partitionsOf;
  }

  add(name: Name, line: string): void {
    this.#buffer ??= Buffer.allocUnsafe(this.#limit);
    const stream = this.#streams.get(name) ?? this.#open(name);
    this.characters += line.length;
    const most = line.length * MOST_BYTES_A_CHARACTER;
    if (most >= this.#buffer.length) {
      const bytes = Buffer.from(line);
      writeRuns(stream, bytes, [0, bytes.length]);
      return;
    }
    if (this.#used + most >= this.#buffer.length) this.#flush();
    const start = this.#used;
    this.#used += this.#buffer.write(line, start);
    stream.held.push(start, this.#used);
  }

  /** The files of the lines so far. The caller frees them, with `closeSpilled`. */
  handOver(): SpilledFile<Name>[] {
    this.#flush();
    const streams = [...this.#streams];
    this.#streams.clear();
    return streams.map(([stream, { file, partitions }]) => ({ stream, descriptor: file.descriptor, partitions }));
  }

  /** Frees the files that weren't handed over. */
  close(): void {
    for (const { file } of this.#streams.values()) file.close();
    this.#streams.clear();
  }

  #open(name: Name): OpenStream {
    const partitions = Array.from({ length: this.#partitionsOf(name) }, (): Run[] => []);
    const stream = { file: new SortedFile(), partitions, held: [] };
    this.#streams.set(name, stream);
    return stream;
  }

  #flush(): void {
    for (const stream of this.#streams.values()) {
      if (this.#buffer) writeRuns(stream, this.#buffer, stream.held);
      stream.held = [];
    }
    this.#used = 0;
  }
}

/** The runs that the files have of one partition. */
export function runsOf(files: readonly SpilledFile<string>[], partition = 0): Run[] {
  return files.flatMap(({ partitions }) => partitions[partition] ?? []);
}

export function closeSpilled(files: readonly SpilledFile<string>[]): void {
  for (const { descriptor } of files) closeSync(descriptor);
}

/** `bounds` lists where each line starts and ends in `bytes`. */
function writeRuns({ file, partitions }: OpenStream, bytes: Buffer, bounds: readonly number[]): void {
  const batches = partitions.map((): (ByteRecord & { sortKey: string })[] => []);
  for (let at = 0; at < bounds.length; at += 2) {
    const start = bounds[at] ?? 0;
    const end = bounds[at + 1] ?? 0;
    const record = { bytes, start, end, sortKey: sortKeyOf(bytes, start, end) };
    batches[partitionOf(bytes, start, end, batches.length)]?.push(record);
  }
  for (const [partition, records] of batches.entries()) {
    if (records.length > 0)
      partitions[partition]?.push(file.addRun(records.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1))));
  }
}
