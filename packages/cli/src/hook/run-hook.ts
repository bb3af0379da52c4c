import { writeFileSync } from "node:fs";
import type { Telemetry } from "../telemetry/start-telemetry.js";
import { answerEvent } from "./answer-event.js";
import { millisLeft } from "./deadline.js";
import type { HookFlags } from "./flags.js";
import { readInput } from "./read-input.js";

/** Answers the event on standard input, and returns the exit status. The build makes one file of all that this needs. */
export async function runHook(
  flags: HookFlags,
  build: string | undefined,
  telemetry: Telemetry | undefined,
): Promise<number> {
  // Wait only half of the time. Even if no input comes, the policy must be loaded to learn whether a failure blocks.
  const input = await readInput(millisLeft() / 2);
  const { tracerProvider, meterProvider } = telemetry ?? {};
  const answer = () =>
    answerEvent(input, { ...flags, build, tracerProvider, meterProvider, timeoutMillis: millisLeft() });
  const caller = { traceparent: process.env.TRACEPARENT, tracestate: process.env.TRACESTATE };
  const { stdout, stderr, status } = telemetry ? telemetry.underCaller(caller, answer) : answer();
  if (stdout) writeFileSync(1, stdout);
  if (stderr) writeFileSync(2, stderr);
  return status;
}
