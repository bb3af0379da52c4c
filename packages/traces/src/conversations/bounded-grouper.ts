import { availableParallelism } from "node:os";
import { type Remark, Remarks } from "../foreign-spans/remarks.js";
import type { SliceReaders } from "../input/read-ahead.js";
import type { SpanLines } from "../input/span-lines.js";
import type { SharedWork } from "../local-shuffle/conversation-work.js";
import { LocalShuffle, THREAD_WORTHY_BYTES } from "../local-shuffle/local-shuffle.js";
import type { Finished } from "../shuffle/records.js";
import { heldBytesOf } from "../spans/held-bytes.js";
import type { Span } from "../spans/span.js";
import { SPILL_BYTES } from "../spill/spill.js";
import type { GroupOptions } from "./group-options.js";
import { SpanGrouper } from "./span-grouper.js";
import { numbered, type StoredConversation } from "./stored-conversation.js";

export interface BoundedOptions extends GroupOptions {
  readonly spillBytes?: number | undefined;
  /** The main one included. */
  readonly threads?: number | undefined;
  /** The size of the input, if it is known. */
  readonly totalBytes?: number | undefined;
  /** What is done with each conversation that is assembled from temporary files. */
  readonly work?: SharedWork | undefined;
}

/** Each has a heap of its own, and together they must stay under 512 MB. */
const MOST_THREADS = 2;
/** Roughly what it takes to remember an id, beyond its text. */
const ID_BYTES = 64;

/** Gives what `SpanGrouper` gives, in the same order, and past a limit does so through temporary files. */
export class BoundedGrouper implements SliceReaders {
  readonly #options: BoundedOptions;
  readonly #limit: number;
  readonly #shuffle: LocalShuffle;
  readonly #held: Span[] = [];
  #spanBytes = 0;
  readonly #copies = new Map<string, number>();
  #copyBytes = 0;
  #place = 0;
  /** Final once the conversations have been read. */
  readonly remarks = new Remarks();

  constructor(options: BoundedOptions) {
    const { spillBytes = SPILL_BYTES } = options;
    // Whoever lowers the limit wants to save memory, which a thread would spend.
    const threads = options.threads ?? (spillBytes < SPILL_BYTES ? 1 : Math.min(availableParallelism(), MOST_THREADS));
    this.#options = options;
    this.#limit = spillBytes;
    this.#shuffle = new LocalShuffle({ ...options, spillBytes, threads });
  }

  async startThreads(): Promise<void> {
    this.#shuffle.startThreads();
    await this.#shuffle.threadsStarted();
  }

  get isSpilling(): boolean {
    return this.#spanBytes > this.#limit;
  }

  /**
   * Keeps a span for later. A run or a log is already a conversation, so it is given back at once under an id of its
   * own, until there are too many ids to remember. From then on those come with the other conversations.
   */
  add(found: Span | StoredConversation): StoredConversation | undefined {
    if ("steps" in found) return this.#addWhole(found);
    this.#held.push(found);
    if (!this.isSpilling) this.#spanBytes += heldBytesOf(found);
    // A thread takes a while to load, so where the size is known it starts with the first span.
    if ((this.#options.totalBytes ?? 0) > THREAD_WORTHY_BYTES) this.#shuffle.startThreads();
    if (this.isSpilling) for (const held of this.#held.splice(0)) this.#shuffle.scatter.span(held);
    return undefined;
  }

  #addWhole(run: StoredConversation): StoredConversation | undefined {
    const before = this.#copies.get(run.id) ?? 0;
    if (this.#copyBytes > this.#limit) {
      this.#shuffle.scatter.run(run, before);
      return undefined;
    }
    if (before === 0) this.#copyBytes += run.id.length + ID_BYTES;
    this.#copies.set(run.id, before + 1);
    return numbered(run, before + 1);
  }

  /** Each slice has two places: one for the spans that are read ahead, and the next for the rest. */
  nextPlace(): number {
    this.#place += 2;
    return this.#place;
  }

  readSlice(bytes: Buffer, file: string, place: number): Promise<SpanLines> {
    return this.#shuffle.readSlice({ bytes, file, place });
  }

  passSlice(place: number): void {
    this.#shuffle.scatter.moveTo(place + 1);
  }

  /** Ends the input. The conversations can be read once, and those that `work` was done on are given as its results. */
  async conversations(): Promise<Iterable<StoredConversation | Finished>> {
    await this.#shuffle.runStages();
    return this.#output();
  }

  *#output(): Iterable<StoredConversation | Finished> {
    yield* this.#shuffle.take(this.#options.work ? "finished" : "conversation");
    for (const remark of this.#shuffle.take("remark")) this.remarks.add(remark as Remark);
    // Spans are held only if none went to the temporary files.
    const grouper = new SpanGrouper(this.#options);
    for (const span of this.#held.splice(0)) grouper.add(span);
    yield* grouper.conversations(this.remarks);
  }

  close(): Promise<void> {
    return this.#shuffle.close();
  }
}
