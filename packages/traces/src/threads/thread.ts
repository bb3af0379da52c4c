import { createRequire } from "node:module";
import { pathToFileURL } from "node:url";
import { parentPort, Worker, type WorkerOptions } from "node:worker_threads";
import { isObject } from "../../../core/src/index.js";

/** The functions that a thread's script offers. Each takes and returns what `structuredClone` can copy. */
export type Tasks = Record<string, (input: never) => unknown>;

type Answer = { readonly output: unknown } | { readonly error: unknown };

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

/** A worker thread that runs its tasks one at a time, in order. Between tasks it doesn't keep the process alive. */
export class Thread {
  readonly #worker: Worker;
  readonly #ready: Promise<unknown>;
  /** Those who wait for an answer, in the order of their tasks. */
  readonly #waiting: ((answer: Answer) => void)[] = [];
  #hasStarted = false;
  #running = 0;
  #failure: ThreadFailure | undefined;

  /** @param script It must end with `offerTasks`. */
  constructor(script: URL, options: WorkerOptions) {
    this.#worker = script.pathname.endsWith(".ts") ? workerFromSource(script, options) : new Worker(script, options);
    this.#worker
      .on("message", (message: unknown) => isAnswer(message) && this.#waiting.shift()?.(message))
      .on("messageerror", ({ message }: Error) => void this.stop(new ThreadFailure(message)))
      .on("error", ({ code, message }: NodeJS.ErrnoException) => {
        this.#fail(new ThreadFailure(code === "ERR_WORKER_OUT_OF_MEMORY" ? "it ran out of memory" : message));
      })
      .on("exit", () => this.#fail(new ThreadFailure("its thread exited")));
    this.#ready = this.#answer();
  }

  get isGone(): boolean {
    return this.#failure !== undefined;
  }

  /**
   * Once the thread has started, the task is on its way when this returns, so the caller can go on with work of its
   * own. The time doesn't include the thread's start.
   *
   * @throws ThreadFailure, or what the task throws.
   */
  async run(name: string, input: () => unknown, withinMillis?: number): Promise<unknown> {
    let timer: NodeJS.Timeout | undefined;
    this.#running++;
    this.#worker.ref();
    try {
      if (!this.#hasStarted) await this.#ready;
      this.#worker.postMessage([name, input()]);
      if (withinMillis !== undefined) {
        const late = (): void => void this.stop(new ThreadFailure(`it took over ${withinMillis / 1000} s`, true));
        timer = setTimeout(late, withinMillis);
      }
      return await this.#answer();
    } finally {
      clearTimeout(timer);
      if (--this.#running === 0 && !this.isGone) this.#worker.unref();
    }
  }

  async stop(reason = new ThreadFailure("its thread was stopped")): Promise<void> {
    this.#fail(reason);
    await this.#worker.terminate();
  }

  #fail(reason: ThreadFailure): void {
    this.#failure ??= reason;
    for (const waiting of this.#waiting.splice(0)) waiting({ error: this.#failure });
  }

  async #answer(): Promise<unknown> {
    if (this.#failure) throw this.#failure;
    const answer = await new Promise<Answer>((resolve) => this.#waiting.push(resolve));
    if ("error" in answer) throw answer.error;
    this.#hasStarted = true;
    return answer.output;
  }
}

/** A module that `NODE_OPTIONS` preloads may post messages too. Taking one would give each task the wrong answer. */
function isAnswer(message: unknown): message is Answer {
  return isObject(message) && ("output" in message || "error" in message);
}

/** For a run from the repository. A thread doesn't inherit the loader that lets Node read TypeScript. */
function workerFromSource(script: URL, options: WorkerOptions): Worker {
  const { resolve } = createRequire(script);
  const code = `require(${JSON.stringify(resolve("tsx/cjs/api"))}).register();
    import(${JSON.stringify(pathToFileURL(resolve("tsx/esm/api").replace(/cjs$/, "mjs")).href)})
      .then(({ register }) => register())
      .then(() => import(${JSON.stringify(script.href)}));`;
  return new Worker(code, { ...options, eval: true });
}
