import { mergeSorted } from "./merge-sorted.js";
import { SortedLines } from "./sorted-lines.js";

/** About how much of the input is held in memory before it goes to temporary files. */
export const SPILL_BYTES = 16 * 1024 * 1024;

const LINE_OVERHEAD_BYTES = 40;

/** Named streams of lines that share one allowance of memory, and come back sorted. */
export class Spill<Name extends string> {
  readonly #limit: number;
  readonly #streams = new Map<Name, SortedLines>();
  readonly #taken = new Set<SortedLines>();
  #held = 0;

  constructor(limit = SPILL_BYTES) {
    this.#limit = limit;
  }

  add(name: Name, line: string): void {
    let stream = this.#streams.get(name);
    if (!stream) {
      stream = new SortedLines();
      this.#streams.set(name, stream);
    }
    stream.add(line);
    this.#held += line.length + LINE_OVERHEAD_BYTES;
    if (this.#held <= this.#limit) return;
    for (const each of this.#streams.values()) each.spill();
    this.#held = 0;
  }

  has(name: Name): boolean {
    return this.#streams.has(name);
  }

  /** Uses the streams up. Lines that are added meanwhile start them anew. */
  *take(names: readonly Name[]): Iterable<string> {
    const streams = names.flatMap((name) => this.#streams.get(name) ?? []);
    for (const name of names) this.#streams.delete(name);
    for (const stream of streams) this.#taken.add(stream);
    const sources = streams.map((stream) => stream.sorted());
    yield* sources.length > 1 ? mergeSorted(sources) : (sources[0] ?? []);
    for (const stream of streams) {
      stream.close();
      this.#taken.delete(stream);
    }
  }

  close(): void {
    for (const stream of [...this.#streams.values(), ...this.#taken]) stream.close();
  }
}
