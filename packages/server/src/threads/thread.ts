import { once } from "node:events";
import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { parentPort, Worker } from "node:worker_threads";

/** The functions that a thread's script offers. Each takes and returns what `structuredClone` can copy. */
export type Tasks = Record<string, (input: never) => unknown>;

type Answer = { readonly output: unknown } | { readonly error: unknown };

/**
 * When a thread's heap is full, Node allows it 16 MB more while it shuts down, and past that the whole process aborts.
 * On Node 24, one garbage collection can move more than that out of the young generation, so we keep that small.
 */
const resourceLimits = { maxYoungGenerationSizeMb: 12 };

/** The thread is gone, and its task with it. */
export class ThreadFailure extends Error {
  override readonly name = "ThreadFailure";
  /** It was stopped at its time limit, and didn't die by itself. */
  readonly timedOut: boolean;

  constructor(message: string, timedOut = false) {
    super(message);
    this.timedOut = timedOut;
  }
}

/** What a thread's script ends with. */
export function offerTasks(tasks: Tasks): void {
  const answer = (message: Answer): void => parentPort?.postMessage(message);
  parentPort?.on("message", ([name, input]: [string, never]) => {
    try {
      answer({ output: tasks[name]?.(input) });
    } catch (error) {
      answer({ error });
    }
  });
  answer({ output: "ready" });
}

/** A worker thread that runs one task at a time. Between tasks it doesn't keep the process alive. */
export class Thread {
  readonly #worker: Worker;
  readonly #gone = new AbortController();
  readonly #ready: Promise<unknown>;

  constructor(script: URL) {
    this.#worker = script.pathname.endsWith(".ts") ? workerFromSource(script) : new Worker(script, { resourceLimits });
    this.#worker
      .on("error", ({ code, message }: NodeJS.ErrnoException) => {
        this.#gone.abort(new ThreadFailure(code === "ERR_WORKER_OUT_OF_MEMORY" ? "it ran out of memory" : message));
      })
      .on("exit", () => this.#gone.abort(new ThreadFailure("its thread exited")));
    this.#ready = this.#answer();
  }

  get isGone(): boolean {
    return this.#gone.signal.aborted;
  }

  /** The time doesn't include the thread's start. @throws ThreadFailure, or what the task throws. */
  async run(name: string, input: () => unknown, withinMillis: number): Promise<unknown> {
    const late = (): void => void this.stop(new ThreadFailure(`it took over ${withinMillis / 1000} s`, true));
    let timer: NodeJS.Timeout | undefined;
    this.#worker.ref();
    try {
      await this.#ready;
      this.#worker.postMessage([name, input()]);
      timer = setTimeout(late, withinMillis);
      return await this.#answer();
    } finally {
      clearTimeout(timer);
      if (!this.isGone) this.#worker.unref();
    }
  }

  async stop(reason = new ThreadFailure("its thread was stopped")): Promise<void> {
    this.#gone.abort(reason);
    await this.#worker.terminate();
  }

  async #answer(): Promise<unknown> {
    const { signal } = this.#gone;
    const [answer]: Answer[] = await once(this.#worker, "message", { signal }).catch(() =>
      Promise.reject(signal.reason),
    );
    if (answer && "error" in answer) throw answer.error;
    return answer?.output;
  }
}

/** For a run from the repository. A thread doesn't inherit the loader that lets Node read TypeScript. */
function workerFromSource(script: URL): Worker {
  const { resolve } = createRequire(script);
  const code = `require(${JSON.stringify(resolve("tsx/cjs/api"))}).register();
    import(${JSON.stringify(pathToFileURL(resolve("tsx/esm/api").replace(/cjs$/, "mjs")).href)})
      .then(({ register }) => register())
      .then(() => import(${JSON.stringify(script.href)}));`;
  return new Worker(code, { eval: true, resourceLimits });
}
