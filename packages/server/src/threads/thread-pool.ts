import type { SpareThreads } from "./spare-threads.js";
import { type Tasks, type Thread, ThreadFailure } from "./thread.js";

export interface PoolOptions {
  readonly spare: SpareThreads;
  /** The most that it uses at once. */
  readonly threads: number;
  /** For one task, from when a thread takes it. */
  readonly taskMillis: number;
}

/** Runs tasks in the order they come, on threads that start when needed. One that dies or overruns is replaced. */
export class ThreadPool<Offered extends Tasks> {
  readonly #options: PoolOptions;
  readonly #busy = new Set<Thread>();
  readonly #waiting: ((thread: Thread | undefined) => void)[] = [];
  #closed = false;

  constructor(options: PoolOptions) {
    this.#options = options;
  }

  /** `input` is called when the task's turn comes. @throws ThreadFailure, or what the task throws. */
  async run<Name extends keyof Offered & string>(
    name: Name,
    input: () => Parameters<Offered[Name]>[0],
  ): Promise<ReturnType<Offered[Name]>> {
    const thread = await new Promise<Thread | undefined>((resolve) => {
      this.#waiting.push(resolve);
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
    if (this.#closed) for (const give of this.#waiting.splice(0)) give(undefined);
    else if (this.#busy.size < this.#options.threads) this.#waiting.shift()?.(this.#take());
  }

  #take(): Thread {
    const thread = this.#options.spare.take();
    this.#busy.add(thread);
    return thread;
  }
}
