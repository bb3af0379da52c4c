import { Thread } from "../../../traces/src/index.js";

/**
 * When a thread's heap is full, Node allows it 16 MB more while it shuts down, and past that the whole process aborts.
 * On Node 24, one garbage collection can move more than that out of the young generation, so we keep that small.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 12 };

/** A thread that has had no task for this long is stopped, which frees its heap. */
const IDLE_MILLIS = 60_000;

/** The threads of one script that have no task. Several pools can draw on them. */
export class SpareThreads {
  readonly #script: URL;
  readonly #idle = new Map<Thread, NodeJS.Timeout>();

  /** @param script It must end with `offerTasks`. */
  constructor(script: URL) {
    this.#script = script;
  }

  /** Starts one if there is none. */
  take(): Thread {
    const thread =
      [...this.#idle.keys()].findLast(({ isGone }) => !isGone) ?? new Thread(this.#script, { resourceLimits });
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    return thread;
  }

  giveBack(thread: Thread): void {
    const retire = (): void => void (this.#idle.delete(thread) && thread.stop());
    if (!thread.isGone) this.#idle.set(thread, setTimeout(retire, IDLE_MILLIS).unref());
  }
}
