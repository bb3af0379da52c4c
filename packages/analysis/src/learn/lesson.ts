import {
  type GuardFinding,
  involvesSubAgent,
  type Json,
  keptIn,
  type Policy,
  readContent,
  replaySteps,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { isStoppedAct } from "../check/stop.js";

/** A call that a plan has to allow. */
export interface GoodCall {
  /** Undefined when the recording doesn't hold them. */
  readonly arguments: Json | undefined;
  readonly findings: readonly GuardFinding[];
  readonly exposed: boolean;
  /** The tools that had finished without error before its model turn. */
  readonly after: ReadonlySet<string>;
}

/** What one good conversation teaches. */
export interface Lesson {
  /** By tool. `attempts` includes failed calls, which spend a step's `max` too. */
  readonly tools: ReadonlyMap<string, { readonly calls: GoodCall[]; attempts: number }>;
  readonly complete: boolean;
  /** Whether what it lacks really didn't happen. That is false if it has gaps, or only branches off another. */
  readonly conclusive: boolean;
  /** Whether a value with no origin in the recording really had none. */
  readonly seesOrigins: boolean;
  /** A parent or a sub-agent takes steps of the same plan, so order and counts can't be read from this one alone. */
  readonly sharesPlan: boolean;
  /** Counts of calls. The `unplannable` ones would be stopped under any plan. */
  readonly calls: { stopped: number; failed: number; unplannable: number };
}

export function lessonOf(conversation: StoredConversation, policy: Policy): Lesson {
  const { steps, run, incomplete, sharedCalls = 0 } = conversation;
  const { calls: judged, unseen } = replaySteps(steps, policy);
  const outcomes = new Map(steps.flatMap((step) => (step.kind === "result" ? [[step.call, step.outcome]] : [])));
  const tools = new Map<string, { calls: GoodCall[]; attempts: number }>();
  const calls = { stopped: 0, failed: 0, unplannable: 0 };
  let finished: ReadonlySet<string> = new Set();
  let seen = finished;
  let index = -1;
  for (const step of steps) {
    if (step.kind === "model" || (step.kind === "call" && !step.sameTurn)) seen = finished;
    if (step.kind === "result" && step.outcome === "ok") {
      const tool = judged[step.call]?.decision.tool;
      if (tool !== undefined && tools.has(tool) && !finished.has(tool)) finished = new Set(finished).add(tool);
    }
    if (step.kind !== "call") continue;
    const call = judged[++index];
    const { sensitive, guards, within } = policy.tool(step.tool);
    if (!call || step.tool === "" || !(sensitive || guards?.length)) continue;
    const outcome = outcomes.get(index) ?? "ok";
    const use = keptIn(tools, step.tool, () => ({ calls: [], attempts: 0 }));
    use.attempts++;
    // Failed calls are left out, except in a benchmark run: that solved its task, so all of its calls count as good.
    if (outcome === "stopped" || (outcome !== "ok" && !run)) {
      if (index >= sharedCalls) calls[outcome === "stopped" ? "stopped" : "failed"]++;
      if (outcome === "stopped") use.attempts--;
      continue;
    }
    const { distances, rule } = call.decision;
    const tooNear = distances && within !== undefined && distances[policy.gate.distance] <= within;
    const failsCheck = rule === "leak" || rule === "limit" || isStoppedAct(call.decision);
    if (tooNear || failsCheck || rule === "error") calls.unplannable++;
    const content = step.arguments === undefined ? undefined : readContent(step.arguments);
    const args = content?.complete ? content.value : undefined;
    use.calls.push({ arguments: args, findings: call.findings, exposed: distances !== undefined, after: seen });
  }
  const complete = incomplete.length === 0 && !unseen.events;
  return {
    tools,
    complete,
    conclusive: complete && sharedCalls === 0,
    seesOrigins: !unseen.events && !unseen.origins,
    sharesPlan: steps.some(involvesSubAgent),
    calls,
  };
}
