import { decide, isAdmitted, nothingUnseen } from "../decision/decide.js";
import { EventLog } from "../graph/event-log.js";
import { edgeIdentifiers } from "../graph/keys.js";
import type { Plan, PlanStep } from "../plan/plan.js";
import { type PlanMatch, PlanProgress } from "../plan/progress.js";
import type { Guard } from "../policy/guard.js";
import { Policy } from "../policy/policy.js";
import { NO_PLANS, type PlanSchedule } from "./plan-schedule.js";
import type { Replay, ReplayedCall } from "./replayed.js";
import { type CallStep, type InputStep, involvesSubAgent, type ResultStep, type Step } from "./steps.js";

const NO_RULES = new Policy({ version: 1, tools: { "*": {} } });

/**
 * Replays from the hashes and origins that a live gate recorded, with no content. With no policy, sources and sinks
 * are the recorded ones, and only the graph and the plan are judged.
 */
export function replayRecorded(steps: readonly Step[], policy?: Policy, plans: PlanSchedule = NO_PLANS): Replay {
  const replayer = new RecordedReplayer(policy, plans, steps.some(involvesSubAgent));
  for (const step of steps) {
    if (step.kind === "input") replayer.input(step);
    else if (step.kind === "model") replayer.log.modelTurn();
    else if (step.kind === "call") replayer.call(step);
    else if (step.kind === "result") replayer.result(step);
    else replayer.unseen.events = true;
  }
  replayer.log.placeResults();
  return { graph: replayer.log.graph, calls: replayer.calls, unseen: replayer.unseen };
}

class RecordedReplayer {
  readonly log = new EventLog(({ call, outcome }) => {
    const step = this.#admitted.get(call);
    if (step !== undefined) this.#progress.settle(step, outcome);
  });
  readonly unseen = nothingUnseen();
  readonly calls: ReplayedCall[] = [];
  readonly #callSteps: CallStep[] = [];
  readonly #policy: Policy | undefined;
  readonly #plans: PlanSchedule;
  readonly #progress = new PlanProgress();
  readonly #admitted = new Map<number, string>();
  /** A parent or a sub-agent took some of the plan's steps, in spans of its own. */
  readonly #sharesPlan: boolean;
  /** Origins that were recorded for a role that this policy doesn't trust. */
  readonly #revoked = new Set<string>();

  constructor(policy: Policy | undefined, plans: PlanSchedule, sharesPlan: boolean) {
    this.#policy = policy;
    this.#plans = plans;
    this.#sharesPlan = sharesPlan;
  }

  input({ role, name, trust: given, recorded }: InputStep): void {
    const byPolicy = role === "system" || role === "user" ? this.#policy?.inputs[role] : undefined;
    const trust = given ?? byPolicy ?? recorded?.trust ?? "untrusted";
    if (trust !== recorded?.trust) this.#distrustOrigins(role === "system" || role === "user" ? role : undefined);
    if (role === "lost") this.#progress.lose();
    this.log.input({ role, name, trust, identifiers: this.#identifiers(recorded) });
  }

  call(step: CallStep): void {
    const { log, unseen } = this;
    const { recorded } = step;
    const tool = this.#policy?.tool(step.tool);
    if (log.needsTurn(step.sameTurn)) log.modelTurn();
    if (tool && tool.basis.edges !== recorded?.basis.edges) unseen.edges = true;
    const event = log.call({
      tool: step.tool,
      sensitive: tool?.sensitive ?? recorded?.sensitive ?? true,
      identifiers: this.#identifiers(recorded),
      writes: tool?.writes.length === 0 ? [] : (recorded?.writes ?? []),
    });
    const findings = (recorded?.findings ?? []).map((finding) => ({
      ...finding,
      values: finding.values.map(({ origins, allowed }) => ({
        allowed,
        origins: origins.filter((origin) => !this.#revoked.has(origin)),
      })),
    }));
    const { graph, exposed } = log;
    const plan = this.#plans(step);
    const planMissing = plan === "missing";
    const match = planMissing ? undefined : this.#match(step, plan);
    const evidence = {
      call: event,
      graph,
      exposed,
      findings,
      unseen,
      failure: recorded?.failure,
      match,
      planMissing,
    };
    const decision = decide(this.#policy ?? NO_RULES, evidence);
    // With no policy, only the recording knows that one of its rules kept the call from its step.
    if (match?.step && isAdmitted(decision) && (this.#policy || !recorded?.blocked)) {
      this.#progress.admit(match.step);
      this.#admitted.set(event.seq, match.step.name);
    }
    this.calls.push({ event, findings, decision });
    this.#callSteps.push(step);
  }

  result({ call, outcome, tainted, recorded }: ResultStep): void {
    const step = this.#callSteps[call];
    const event = this.calls[call]?.event;
    if (!step || !event) throw new RangeError(`A result answers call ${call}, which the conversation doesn't have.`);
    const tool = this.#policy?.tool(step.tool);
    const ran = outcome !== "stopped";
    if (ran && tool && tool.basis.origins !== step.recorded?.basis.origins) this.#distrustOrigins();
    this.log.finish({
      tool: step.tool,
      call: event.seq,
      outcome,
      trust: !ran ? "trusted" : tainted ? "untrusted" : (tool?.output ?? recorded?.trust ?? "untrusted"),
      identifiers: this.#identifiers(recorded),
      reads: !ran || tool?.reads.length === 0 ? [] : (step.recorded?.reads ?? []),
    });
  }

  /** Order and counts are checked anew. Fixed values are content, so for those the live gate's word has to do. */
  #match({ tool, recorded }: CallStep, plan: Plan | undefined): PlanMatch | undefined {
    const live = plan && recorded?.plan?.hash === plan.hash ? recorded.plan : undefined;
    // The `step:` origins that were recorded are those of another plan, or of none.
    if (plan && !live && plan.steps.some(({ guards }) => guards.some(namesStep))) this.unseen.origins = true;
    this.#progress.adopt(plan, live?.previousHash);
    const fits = (step: PlanStep): boolean | undefined =>
      Object.keys(step.arguments).length === 0 || (live && live.step === step.name);
    const match = this.#progress.match(tool, fits);
    if (!match || !live || !this.#sharesPlan) return match;
    return { ...match, step: match.plan.steps.find((step) => step.name === live.step && step.tool === tool) };
  }

  /** The policy now trusts other content than the one in force did, so the recorded origins may be too few or too many. */
  #distrustOrigins(role?: string): void {
    this.unseen.origins = true;
    this.unseen.echoes = true;
    if (role) this.#revoked.add(role);
  }

  #identifiers(recorded: { readonly identifiers: readonly string[] } | undefined): readonly string[] {
    const identifiers = recorded?.identifiers ?? [];
    return this.#policy ? edgeIdentifiers(this.#policy, identifiers) : identifiers;
  }
}

function namesStep({ from }: Guard): boolean {
  return from.some((origin) => origin.startsWith("step:"));
}
