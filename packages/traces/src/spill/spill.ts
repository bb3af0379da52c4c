import { type ByteRecord, sortKeyOf } from "./byte-record.js";
import { mergeSorted } from "./merge-sorted.js";
import { SortedFile } from "./sorted-file.js";

/** About how much of the input is held in memory before it goes to temporary files. */
export const SPILL_BYTES = 16 * 1024 * 1024;

const MOST_BUFFER_BYTES = 2 ** 30;
const MOST_BYTES_A_CHARACTER = 3;

interface SpilledStream {
  readonly file: SortedFile;
  /** Where each of its lines that are in memory starts and ends. */
  held: number[];
}

/** Named streams of lines that share one allowance of memory, and come back sorted by their first two fields. */
export class Spill<Name extends string> {
  readonly #limit: number;
  readonly #streams = new Map<Name, SpilledStream>();
  readonly #files = new Set<SortedFile>();
  #buffer: Buffer | undefined;
  #used = 0;

  constructor(limit = SPILL_BYTES) {
    this.#limit = Math.max(0, Math.min(Math.floor(limit), MOST_BUFFER_BYTES));
  }

  add(name: Name, line: string): void {
    this.#buffer ??= Buffer.allocUnsafe(this.#limit);
    const stream = this.#streams.get(name) ?? this.#open(name);
    const most = line.length * MOST_BYTES_A_CHARACTER;
    if (most >= this.#buffer.length) {
      const bytes = Buffer.from(line);
      stream.file.addRun([{ bytes, start: 0, end: bytes.length }]);
      return;
    }
    if (this.#used + most >= this.#buffer.length) {
      for (const each of this.#streams.values()) this.#flush(each);
      this.#used = 0;
    }
    const start = this.#used;
    this.#used += this.#buffer.write(line, start);
    stream.held.push(start, this.#used);
  }

  has(name: Name): boolean {
    return this.#streams.has(name);
  }

  /** Removes the streams and gives their lines in sorted order. A line that is added meanwhile starts a new stream. */
  *take(names: readonly Name[]): Iterable<string> {
    const streams = names.flatMap((name) => this.#streams.get(name) ?? []);
    for (const name of names) this.#streams.delete(name);
    for (const stream of streams) this.#flush(stream);
    for (const { bytes, start, end } of mergeSorted(streams.flatMap(({ file }) => file.cursors())))
      yield bytes.toString("utf8", start, end);
    for (const { file } of streams) if (this.#files.delete(file)) file.close();
  }

  close(): void {
    for (const file of this.#files) file.close();
    this.#files.clear();
  }

  #open(name: Name): SpilledStream {
    const stream = { file: new SortedFile(), held: [] };
    this.#files.add(stream.file);
    this.#streams.set(name, stream);
    return stream;
  }

  #flush(stream: SpilledStream): void {
    const bytes = this.#buffer;
    const { held } = stream;
    if (!bytes || held.length === 0) return;
    const records: (ByteRecord & { sortKey: string })[] = [];
    for (let at = 0; at < held.length; at += 2) {
      const [start = 0, end = 0] = [held[at], held[at + 1]];
      records.push({ bytes, start, end, sortKey: sortKeyOf(bytes, start, end) });
    }
    stream.file.addRun(records.sort((a, b) => (a.sortKey < b.sortKey ? -1 : 1)));
    stream.held = [];
  }
}
