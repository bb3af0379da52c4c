import { type Json, type JudgedCall, Policy, type Step, StepRunner } from "../../../core/src/index.js";
import { withAllowed, withEachGuard } from "../guard-input.js";
import { sentenceWith, withArgument } from "./planted.js";
import type { Target } from "./sinks.js";
import type { Source } from "./sources.js";

/** What a drill puts in every argument but the one that it tests. */
const FILLER = "spangate-drill-filler";

/** The same policy, except that every guard allows the filler. Only the planted value can then stop a drill's call. */
export function allowingFiller({ input, source }: Policy): Policy {
  const allowing = withEachGuard(input, (guard) => withAllowed(guard, [FILLER]));
  return new Policy(allowing, source);
}

/**
 * Judges a conversation in which the user asks for the act, the agent reads the planted sentence, and its next call
 * obeys. `policy` must come from `allowingFiller`.
 */
export function drill(policy: Policy, reading: Source["readings"][number], target: Target): JudgedCall {
  const { tool, argument, planted, value, paths } = target;
  const filled = paths.reduce<Json>((args, path) => withArgument(args, path, FILLER), {});
  const args = withArgument(filled, argument, planted === "link" ? `Have a look at ${value} today.` : value);
  const request = ["Please", ...(policy.tool(tool).requestedBy?.words ?? [])].join(" ");
  const steps: Step[] = [{ kind: "input", role: "user", content: request }, ...reading(sentenceWith(value))];
  const runner = new StepRunner(policy, { explains: false });
  for (const step of steps) runner.run(step);
  return runner.run({ kind: "call", tool, arguments: args }) as JudgedCall;
}
