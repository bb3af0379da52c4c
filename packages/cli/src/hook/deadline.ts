import { runInThisContext } from "node:vm";

/**
 * The timeout that `hook install` writes in the agent's settings. If the hook takes longer, Gemini CLI runs the call.
 */
export const PROGRAM_TIMEOUT_SECONDS = 60;
/** So the hook gives up well before that, and denies the call. This counts from the start of its process. */
export const DEADLINE_MILLIS = 20_000;

const WORK = Symbol.for("spangate.hook.work");

/**
 * Runs synchronous work with a time limit. Node can interrupt such work only through the timeout of a `vm` script.
 *
 * @throws if the time runs out.
 */
export function withinMillis<Result>(millis: number, work: () => Result): Result {
  Reflect.set(globalThis, WORK, work);
  try {
    const timeout = Math.max(1, Math.round(millis));
    return runInThisContext(`globalThis[Symbol.for("${WORK.description}")]()`, { timeout, displayErrors: false });
  } catch (error) {
    const isLate = (error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT";
    throw isLate ? new Error("it ran out of time, at its own work or waiting for another hook of the session") : error;
  }
}

export function millisLeft(): number {
  return DEADLINE_MILLIS - process.uptime() * 1000;
}
