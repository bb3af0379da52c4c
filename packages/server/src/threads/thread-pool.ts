import { append } from "../../../core/src/index.js";
import { type Tasks, type Thread, ThreadFailure } from "../../../traces/src/index.js";
import type { SpareThreads } from "./spare-threads.js";

export interface PoolOptions {
  readonly spare: SpareThreads;
  /** The most that it uses at once. */
  readonly threads: number;
  /** For one task, from when a thread takes it. */
  readonly taskMillis: number;
}

/**
 * Runs tasks on threads that start when needed, and replaces one that dies or overruns. Senders take turns, so that one
 * with thousands of tasks doesn't hold up the rest. Each sender's tasks start in the order they came.
 */
export class ThreadPool<Offered extends Tasks> {
  readonly #options: PoolOptions;
  readonly #busy = new Set<Thread>();
  /** By sender. The one whose turn is next comes first. */
  readonly #waiting = new Map<string, ((thread: Thread | undefined) => void)[]>();
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** `input` is called when the task's turn comes. @throws ThreadFailure, or what the task throws. */
  async run<Name extends keyof Offered & string>(
    name: Name,
    input: () => Parameters<Offered[Name]>[0],
    sender = "",
  ): Promise<ReturnType<Offered[Name]>> {
    const thread = await new Promise<Thread | undefined>((resolve) => {
      append(this.#waiting, sender, resolve);
      this.#handOut();
    });
    if (!thread) throw new ThreadFailure("the server is stopping");
    try {
      return (await thread.run(name, input, this.#options.taskMillis)) as ReturnType<Offered[Name]>;
    } finally {
      this.#busy.delete(thread);
      this.#options.spare.giveBack(thread);
      this.#handOut();
    }
  }

  /** The tasks that wait or run fail. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#handOut();
    await Promise.all([...this.#busy].map((thread) => thread.stop()));
  }

  #handOut(): void {
    for (const [sender, tasks] of this.#waiting) {
      if (!this.#closed && this.#busy.size >= this.#options.threads) return;
      this.#waiting.delete(sender);
      tasks.shift()?.(this.#closed ? undefined : this.#take());
      if (tasks.length > 0) this.#waiting.set(sender, tasks);
    }
  }

  #take(): Thread {
    const thread = this.#options.spare.take();
    this.#busy.add(thread);
    return thread;
  }
}
