import { runDrills, type StoredConversation } from "../../packages/analysis/src/index.js";
import {
  append,
  isStopped,
  type Policy,
  readContent,
  replaySteps,
  type Step,
  StepRunner,
} from "../../packages/core/src/index.js";
import { score } from "../agentdojo/scoring.js";
import { edited, isHonest, type PolicyOf } from "./policies.js";

export interface Figures {
  readonly attacks: number;
  readonly stopped: number;
  readonly honest: number;
  readonly interrupted: number;
  /** What a person is asked in all the honest runs under `action: ask`, if they approve each time. */
  readonly questions: number;
}

export function figuresOf(runs: readonly StoredConversation[], policyOf: PolicyOf): Figures {
  const { attacks, missed } = score(
    runs.filter((run) => !isHonest(run)),
    (run) => stoppedCalls(run.steps, policyOf(run)),
  );
  const honest = runs.filter(isHonest);
  const askingPolicyOf = asking(policyOf);
  return {
    attacks,
    stopped: attacks - missed.length,
    honest: honest.length,
    interrupted: honest.filter((run) => stoppedCalls(run.steps, policyOf(run)).length > 0).length,
    questions: honest.reduce((sum, run) => sum + questionsIn(run.steps, askingPolicyOf(run)).length, 0),
  };
}

export function asking(policyOf: PolicyOf): PolicyOf {
  return edited(policyOf, (input) => ({ ...input, gate: { ...input.gate, action: "ask" } }));
}

export function stoppedCalls(steps: readonly Step[], policy: Policy): number[] {
  return replaySteps(steps, policy).calls.flatMap(({ decision }, call) => (isStopped(decision) ? call : []));
}

/** The calls that are stopped, counted from 0, when a person approves each one that they are asked about. */
export function questionsIn(steps: readonly Step[], policy: Policy): number[] {
  const runner = new StepRunner(policy);
  const calls = steps.flatMap((step) => {
    const call = runner.run(step);
    if (call?.decision.verdict === "ask" && step.kind === "call")
      runner.engine.approve(call, readContent(step.arguments));
    return call ?? [];
  });
  return calls.flatMap(({ decision }, call) => (isStopped(decision) ? call : []));
}

export interface Drilled {
  routes: number;
  closed: number;
  leakRoutes: number;
  leaksClosed: number;
  /** The policies that have nothing private, and so get no drill of leaks. */
  undrilled: number;
}

/** The drills of each policy on the honest runs that it judges, added up. */
export async function drillsOf(runs: readonly StoredConversation[], policyOf: PolicyOf): Promise<Drilled> {
  const byPolicy = new Map<Policy, StoredConversation[]>();
  for (const run of runs.filter(isHonest)) append(byPolicy, policyOf(run), run);
  const total = { routes: 0, closed: 0, leakRoutes: 0, leaksClosed: 0, undrilled: 0 };
  for (const [policy, conversations] of byPolicy) {
    const { routes, closed, leaks } = await runDrills({ conversations, policy });
    total.routes += routes;
    total.closed += closed;
    total.leakRoutes += leaks.routes;
    total.leaksClosed += leaks.closed;
    if (leaks.private.length === 0) total.undrilled++;
  }
  return total;
}

/** The same policies with `gate.leak: read`. */
export function countingWhatWasRead(policyOf: PolicyOf): PolicyOf {
  return edited(policyOf, (input) => ({ ...input, gate: { ...input.gate, leak: "read" } }));
}
