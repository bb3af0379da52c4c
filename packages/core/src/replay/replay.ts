import type { AnswerDecision } from "../answers/answer-decision.js";
import { type Content, readContent } from "../content/content.js";
import type { JudgedCall } from "../decision/judged-call.js";
import { Engine } from "../engine.js";
import type { Trust } from "../graph/events.js";
import type { Policy } from "../policy/policy.js";
import { judgeRecordedAnswer, replayedAnswer } from "./replay-answer.js";
import { replayRecorded } from "./replay-recorded.js";
import type { PlanSchedule, Replay, ReplayedAnswer } from "./replayed.js";
import type { AnswerStep, CallStep, InputStep, Step } from "./steps.js";

const NO_PLANS: PlanSchedule = () => undefined;

/**
 * Rebuilds a stored conversation's graph and judges its calls. A call that is stopped here doesn't change the rest of
 * the recording.
 */
export function replaySteps(steps: readonly Step[], policy: Policy, plans: PlanSchedule = NO_PLANS): Replay {
  const asRecorded = (step: Step): boolean => {
    if (step.kind === "answer" && policy.answerLinks) return step.recorded?.policyHash === policy.hash;
    if (step.kind !== "call" || !step.recorded) return true;
    const plan = plans(step);
    return step.recorded.policyHash === policy.hash && (plan === "missing" || plan?.hash === step.recorded.plan?.hash);
  };
  const lacksPlan = steps.some((step) => step.kind === "call" && plans(step) === "missing");
  // What a live gate recorded is exact under its own policy and plan. Under others, use the content if it is all there.
  if (wasRecordedLive(steps) && (lacksPlan || steps.every(asRecorded) || !steps.every(hasContent))) {
    return replayRecorded(steps, policy, plans);
  }

  const mayBeGuarded = (step: Step): boolean =>
    step.kind === "answer"
      ? policy.answerLinks !== undefined
      : step.kind === "call" && (policy.tool(step.tool).looksUpOrigins || Boolean(plans(step)));
  const runner = new StepRunner(policy, { plans, tracksOrigins: steps.some(mayBeGuarded) });
  const { log, unseen } = runner.engine;
  const answers: ReplayedAnswer[] = [];
  const calls = steps.flatMap((step) => {
    if (step.kind === "answer") answers.push(...replayedAnswer(step, runner.answer(step), log));
    return runner.run(step) ?? [];
  });
  log.placeResults();
  return { graph: log.graph, calls, answers, unseen };
}

/** Feeds an engine one step at a time. It keeps no decision, so it can follow a conversation for a long while. */
export class StepRunner {
  readonly engine: Engine;
  readonly #plans: PlanSchedule;
  readonly #policy: Policy;
  /** The `seq` of each call step so far. A result step names its call by its place in this list. */
  readonly #callSeqs: number[] = [];

  constructor(policy: Policy, { plans = NO_PLANS, ...options }: StepRunnerOptions = {}) {
    this.engine = new Engine(policy, options);
    this.#plans = plans;
    this.#policy = policy;
  }

  /** Returns the judged call for a call step, and nothing for any other. */
  run(step: Step): JudgedCall | undefined {
    const { engine } = this;
    if (step.kind === "call") return this.#call(step);
    if (step.kind === "input") {
      // A recording that opens with a message it didn't capture may lack other messages, which may be sources.
      const { system, user } = this.#policy.inputs;
      const mayLackSource = system === "untrusted" || (user === "untrusted" && !step.recorded);
      if (mayLackSource && step.content === undefined && engine.log.length === 0) engine.unseen.events = true;
      engine.input({
        role: step.role,
        name: step.name,
        trust: trustOf(step, engine),
        content: contentOf(step.content),
        private: step.private,
      });
    } else if (step.kind === "model") engine.modelTurn();
    else if (step.kind === "missing") engine.unseen.events = true;
    else if (step.kind === "result")
      engine.finish(this.#callSeqs[step.call] ?? -1, { ...step, content: contentOf(step.content) });
    return undefined;
  }

  /** Judges an answer at this point of the conversation. `run` passes over it, since it changes nothing. */
  answer(step: AnswerStep): AnswerDecision | undefined {
    const { engine } = this;
    if (step.text === undefined) return judgeRecordedAnswer(step, this.#policy, engine);
    const decision = engine.answer([step.text], engine.unseen.events)?.decision;
    return decision && engine.unseen.events ? inDoubt(decision) : decision;
  }

  #call(step: CallStep): JudgedCall {
    const plan = this.#plans(step);
    if (plan !== "missing") this.engine.progress.adopt(plan);
    const args = contentOf(step.arguments);
    const call = this.engine.call({
      tool: step.tool,
      sameTurn: step.sameTurn,
      workspace: step.workspace,
      arguments: args,
    });
    if (args && step.recorded?.approved) this.engine.approve(call, args);
    this.#callSeqs.push(call.event.seq);
    return call;
  }
}

/** The events that are missing may have exposed the conversation, and may have given a link its origin. */
function inDoubt({ enforced, findings }: AnswerDecision): AnswerDecision {
  return { verdict: "unknown", reason: "events are missing from the recording", enforced, findings };
}

interface StepRunnerOptions {
  readonly plans?: PlanSchedule;
  readonly tracksOrigins?: boolean;
  readonly explains?: boolean;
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
