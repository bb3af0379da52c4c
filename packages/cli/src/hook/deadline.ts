import { runInThisContext } from "node:vm";

/** What the installed settings give the hook. After it, Gemini CLI runs the call. */
export const PROGRAM_TIMEOUT_SECONDS = 60;
/** By then the hook gives up and denies the call, counted from the start of its process. */
export const DEADLINE_MILLIS = 20_000;

const WORK = Symbol.for("spangate.hook.work");

/** Runs synchronous work. A script's timeout is the only way in which Node can interrupt that. @throws if it is late. */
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
