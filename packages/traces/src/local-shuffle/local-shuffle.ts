import { setImmediate } from "node:timers/promises";
import type { GroupOptions } from "../conversations/group-options.js";
import type { SpanLines } from "../input/span-lines.js";
import { recordsOf, type Stream, type Streams } from "../shuffle/records.js";
import { Scatter } from "../shuffle/scatter.js";
import { STAGES, type Stage } from "../shuffle/stages.js";
import { sortedLines } from "../spill/sorted-file.js";
import { closeSpilled, runsOf, type SpilledFile } from "../spill/spill.js";
import { scriptBeside } from "../threads/script-beside.js";
import type { SharedWork } from "./conversation-work.js";
import { type ShareSettings, ShuffleShare, type SliceTask } from "./shuffle-share.js";
import { ShuffleThread } from "./shuffle-thread.js";

export interface ShuffleOptions extends GroupOptions {
  /** For each thread. */
  readonly spillBytes: number;
  /** The main thread included. */
  readonly threads: number;
  readonly work?: SharedWork | undefined;
}

/** Each thread has to load and compile the code for itself, which on less input costs more time than it saves. */
export const THREAD_WORTHY_BYTES = 80_000_000;
/** Many more than there are threads, so that all finish a stage at about the same time. */
const PARTITIONS = 32;
/**
 * A thread is given slices until it has this many, and this much, so that it has work while the main thread is busy.
 */
const QUEUED = { slices: 2, bytes: 1_000_000 };

/**
 * Runs the shuffle's stages through temporary files, on the main thread and on any others that have started by then.
 */
export class LocalShuffle {
  readonly #threadCount: number;
  readonly #work: SharedWork | undefined;
  readonly #settings: ShareSettings;
  readonly #share: ShuffleShare;
  #threads: ShuffleThread[] | undefined;
  /** Those that the threads have handed over, and that are still needed. */
  readonly #files = new Set<SpilledFile<Stream>>();
  /** For what the main thread reads in order. */
  readonly scatter: Scatter;

  constructor({ conversationKeys, labelAttributes, spillBytes, threads, work }: ShuffleOptions) {
    const options = { conversationKeys, labelAttributes };
    this.#threadCount = threads;
    this.#work = work;
    this.#settings = { options, spillBytes, partitions: threads > 1 ? PARTITIONS : 1 };
    this.#share = new ShuffleShare(this.#settings, work);
    this.scatter = new Scatter((stream, line) => {
      this.#share.sink(stream, line);
      this.#startThreadsIfLarge();
    }, options);
  }

  /** Nothing has to wait for them. Only the first call starts any. */
  startThreads(): void {
    if (this.#threads) return;
    this.#threads = [];
    try {
      const script = this.#work ? this.#work.script() : scriptBeside(import.meta.url, "spangate-shuffle-worker");
      while (script && this.#threads.length < this.#threadCount - 1)
        this.#threads.push(new ShuffleThread(script, this.#settings, this.#work?.settings()));
    } catch {
      // Node refuses threads under its permission model, and the main thread can do all the work.
    }
  }

  async threadsStarted(): Promise<void> {
    await Promise.all((this.#threads ?? []).map(({ started }) => started));
  }

  /** Has a thread with room for it read the slice, or else reads it at once. @throws WorkError */
  async readSlice(task: SliceTask): Promise<SpanLines> {
    this.#startThreadsIfLarge();
    const thread = this.#readyThreads().find(
      ({ queued }) => queued.length < QUEUED.slices || queued.reduce((sum, bytes) => sum + bytes) < QUEUED.bytes,
    );
    try {
      thread?.queued.push(task.bytes.length);
      return thread ? await thread.run("readSlice", task) : this.#share.readSlice(task);
    } finally {
      thread?.queued.shift();
    }
  }

  /** After this, `take` gives the output. */
  async runStages(): Promise<void> {
    this.scatter.end();
    await this.#collectFiles();
    for (const stage of STAGES) {
      while (this.#filesOf([stage.reads[0]]).length > 0) await this.#runStage(stage);
    }
    for (const thread of this.#readyThreads()) this.#work?.merge?.(JSON.parse(await thread.run("total")));
    await this.#stopThreads();
  }

  *take<Name extends Stream>(stream: Name): Iterable<Streams[Name]> {
    for (const { value } of recordsOf<Name>(sortedLines(runsOf(this.#filesOf([stream]))))) yield value;
  }

  async close(): Promise<void> {
    // A thread that is stopped can't close its files, so they are taken over first.
    await Promise.allSettled(this.#readyThreads().map((thread) => this.#takeFiles(thread)));
    await this.#stopThreads();
    this.#share.spill.close();
    this.#free([...this.#files]);
  }

  /** The size of a pipe, or of what is in a gzip file, shows only as it is read. */
  #startThreadsIfLarge(): void {
    if (this.#share.spill.characters > THREAD_WORTHY_BYTES) this.startThreads();
  }

  async #runStage({ name, reads }: Stage): Promise<void> {
    // Lets a thread that has started meanwhile say so.
    if (this.#threads?.length) await setImmediate();
    const task = { name, files: this.#filesOf(reads), next: new Int32Array(new SharedArrayBuffer(4)) };
    const here = async (): Promise<void> => this.#share.runStage(task);
    try {
      await Promise.all([...this.#readyThreads().map((thread) => thread.run("runStage", task)), here()]);
    } finally {
      // After a failure, the other threads need take no more.
      Atomics.store(task.next, 0, this.#settings.partitions);
    }
    this.#free(task.files);
    await this.#collectFiles();
  }

  async #collectFiles(): Promise<void> {
    const here = async (): Promise<void> => this.#keep(this.#share.spill.handOver());
    await Promise.all([...this.#readyThreads().map((thread) => this.#takeFiles(thread)), here()]);
  }

  async #takeFiles(thread: ShuffleThread): Promise<void> {
    this.#keep(await thread.run("handOver"));
  }

  #keep(files: readonly SpilledFile<Stream>[]): void {
    for (const file of files) this.#files.add(file);
  }

  #free(files: readonly SpilledFile<Stream>[]): void {
    for (const file of files) this.#files.delete(file);
    closeSpilled(files);
  }

  #filesOf(streams: readonly Stream[]): SpilledFile<Stream>[] {
    return [...this.#files].filter(({ stream }) => streams.includes(stream));
  }

  #readyThreads(): ShuffleThread[] {
    return this.#threads?.filter(({ isReady }) => isReady) ?? [];
  }

  async #stopThreads(): Promise<void> {
    await Promise.all((this.#threads?.splice(0) ?? []).map((thread) => thread.stop()));
  }
}
