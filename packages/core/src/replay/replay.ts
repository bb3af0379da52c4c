import { type Content, readContent } from "../content/content.js";
import { Engine } from "../engine.js";
import type { Trust } from "../graph/events.js";
import type { Policy } from "../policy/policy.js";
import { NO_PLANS, type PlanSchedule } from "./plan-schedule.js";
import { replayRecorded } from "./replay-recorded.js";
import type { Replay, ReplayedCall } from "./replayed.js";
import type { InputStep, Step } from "./steps.js";

/**
 * Rebuilds a stored conversation's graph and judges its calls. A call that is stopped here doesn't change the rest of
 * the recording.
 */
export function replaySteps(steps: readonly Step[], policy: Policy, plans: PlanSchedule = NO_PLANS): Replay {
  const asRecorded = (step: Step): boolean => {
    if (step.kind !== "call" || !step.recorded) return true;
    const plan = plans(step);
    return step.recorded.policyHash === policy.hash && (plan === "missing" || plan?.hash === step.recorded.plan?.hash);
  };
  const lacksPlan = steps.some((step) => step.kind === "call" && plans(step) === "missing");
  if (wasRecordedLive(steps) && (lacksPlan || steps.every(asRecorded) || !steps.every(hasContent))) {
    return replayRecorded(steps, policy, plans);
  }

  const mayBeGuarded = (step: Step): boolean =>
    step.kind === "call" && Boolean(policy.tool(step.tool).guards?.length || plans(step));
  const engine = new Engine(policy, { tracksOrigins: steps.some(mayBeGuarded) });
  const calls: ReplayedCall[] = [];
  for (const step of steps) {
    if (step.kind === "input")
      engine.input({
        role: step.role,
        name: step.name,
        trust: trustOf(step, engine),
        content: contentOf(step.content),
      });
    else if (step.kind === "model") engine.modelTurn();
    else if (step.kind === "call") {
      const plan = plans(step);
      if (plan !== "missing") engine.progress.adopt(plan);
      calls.push(engine.call({ tool: step.tool, sameTurn: step.sameTurn, arguments: contentOf(step.arguments) }));
    } else if (step.kind === "missing") engine.unseen.events = true;
    else engine.finish(calls[step.call]?.event.seq ?? -1, { ...step, content: contentOf(step.content) });
  }
  engine.log.placeResults();
  return { graph: engine.log.graph, calls, unseen: engine.unseen };
}

/** Whether a live gate wrote the conversation down, so that its graph can be rebuilt with no policy. */
export function wasRecordedLive(steps: readonly Step[]): boolean {
  return steps.some((step) => "recorded" in step && step.recorded !== undefined);
}

/** What a model wrote for another agent is a source if that model was exposed, which depends on the policy. */
function trustOf({ role, trust }: InputStep, { log }: Engine): Trust | undefined {
  return trust ?? (role === "agent" && !log.exposedByNextTurn ? "trusted" : undefined);
}

function hasContent(step: Step): boolean {
  if (step.kind === "call") return step.arguments !== undefined;
  return step.kind === "input" || step.kind === "result" ? step.content !== undefined : true;
}

function contentOf(source: unknown): Content | undefined {
  return source === undefined ? undefined : readContent(source);
}
