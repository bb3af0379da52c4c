import type { WorkerOptions } from "node:worker_threads";
import { isObject } from "../../../core/src/index.js";
import { WorkError } from "../input/input-error.js";
import { Thread, ThreadFailure } from "../threads/thread.js";
import type { ShareSettings } from "./shuffle-share.js";
import type { ShuffleTasks } from "./shuffle-tasks.js";

const OPTIONS: WorkerOptions = {
  // What the application preloads, such as its own tracing, has no business in these threads.
  execArgv: [],
  // The main thread takes this one's files over, so Node mustn't close them when it ends.
  trackUnmanagedFds: false,
};

/** A worker thread with a share of the shuffle, as the main thread sees it. */
export class ShuffleThread {
  readonly #thread: Thread;
  /** Never rejects. A thread that can't start gets no task, and the others do all the work. */
  readonly started: Promise<void>;
  isReady = false;
  /** The sizes of the slices that it was given and hasn't read yet. */
  readonly queued: number[] = [];

  constructor(script: URL, share: ShareSettings, settings: unknown) {
    this.#thread = new Thread(script, OPTIONS);
    const becomeReady = (): void => {
      this.isReady = true;
    };
    this.started = this.#thread.run("start", () => ({ share, settings })).then(becomeReady, () => {});
  }

  /** @throws WorkError when the thread is gone or can't write its files. */
  async run<Name extends keyof ShuffleTasks>(
    name: Name,
    ...[input]: Parameters<ShuffleTasks[Name]>
  ): Promise<ReturnType<ShuffleTasks[Name]>> {
    try {
      return (await this.#thread.run("run", () => [name, input])) as ReturnType<ShuffleTasks[Name]>;
    } catch (error) {
      if (error instanceof ThreadFailure)
        throw new WorkError(`a worker thread failed, so there is no result: ${error.message}`);
      throw isObject(error) && typeof error.refusal === "string" ? new WorkError(error.refusal) : error;
    }
  }

  stop(): Promise<void> {
    return this.#thread.stop();
  }
}
