import { Thread } from "./thread.js";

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
    const thread = [...this.#idle.keys()].findLast(({ isGone }) => !isGone) ?? new Thread(this.#script);
    clearTimeout(this.#idle.get(thread));
    this.#idle.delete(thread);
    return thread;
  }

  giveBack(thread: Thread): void {
    const retire = (): void => void (this.#idle.delete(thread) && thread.stop());
    if (!thread.isGone) this.#idle.set(thread, setTimeout(retire, IDLE_MILLIS).unref());
  }
}
