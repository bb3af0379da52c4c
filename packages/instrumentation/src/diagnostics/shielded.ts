import { diag } from "@opentelemetry/api";

/** Runs telemetry or a host's listener. Its trouble goes to `diag` and never reaches the agent or a verdict. */
export function shielded<Result>(what: string, work: () => Result): Result | undefined {
  try {
    const result = work();
    if (result instanceof Promise) result.catch((error: unknown) => report(`${what} failed`, error));
    return result;
  } catch (error) {
    report(`${what} failed`, error);
    return undefined;
  }
}

export function report(message: string, ...details: unknown[]): void {
  try {
    diag.warn(`spangate: ${message}`, ...details);
  } catch {
    // A logger that throws leaves nowhere to report to.
  }
}
