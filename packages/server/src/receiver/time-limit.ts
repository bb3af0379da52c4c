import { createContext, Script } from "node:vm";

// Running a script with a timeout is the only way in which Node can interrupt synchronous code.
const CALL = new Script("work()");
const context = createContext();

/** Undefined when the work took too long. It is then cut off wherever it is, and no `finally` of its own runs. */
export function withinTime<Result>(millis: number, work: () => Result): Result | undefined {
  context.work = work;
  try {
    return CALL.runInContext(context, { timeout: millis, displayErrors: false });
  } catch (error) {
    if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
    throw error;
  } finally {
    context.work = undefined;
  }
}
