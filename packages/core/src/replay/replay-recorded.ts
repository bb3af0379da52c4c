import { Bookkeeper } from "../bookkeeper.js";
import { checksBasis } from "../checks/call-checks.js";
import { RecordedCounts } from "../checks/recorded-counts.js";
import type { GuardFinding } from "../decision/findings.js";
import { isMessageRole } from "../graph/events.js";
import { edgeIdentifiers } from "../graph/keys.js";
import type { Plan, PlanStep } from "../plan/plan.js";
import type { PlanMatch } from "../plan/progress.js";
import { entryFor } from "../policy/cases.js";
import type { Guard } from "../policy/guard.js";
import type { Policy } from "../policy/policy.js";
import { judgeRecordedAnswer, replayedAnswer } from "./replay-answer.js";
import type { PlanSchedule, Replay, ReplayedAnswer, ReplayedCall } from "./replayed.js";
import {
  type AnswerStep,
  type CallStep,
  type InputStep,
  involvesSubAgent,
  type ResultStep,
  type Step,
} from "./steps.js";

/**
 * Replays from the hashes and origins that a live gate recorded, with no content. With no policy, sources and sinks
 * are the recorded ones, and only the graph and the plan are judged.
 */
export function replayRecorded(steps: readonly Step[], policy?: Policy, plans?: PlanSchedule): Replay {
  const reader = new RecordedStepRunner(policy, steps.some(involvesSubAgent));
  const { log, unseen } = reader.books;
  const calls: ReplayedCall[] = [];
  const answers: ReplayedAnswer[] = [];
  const callSteps = steps.filter((step) => step.kind === "call");
  for (const step of steps) {
    if (step.kind === "input") reader.input(step);
    else if (step.kind === "model") log.modelTurn();
    else if (step.kind === "call") calls.push(reader.call(step, plans?.(step)));
    else if (step.kind === "result") reader.result(step, calls[step.call]?.event.seq ?? -1, callSteps[step.call]);
    else if (step.kind === "answer") answers.push(...reader.answer(step));
    else unseen.events = true;
  }
  log.placeResults();
  return { graph: log.graph, calls, answers, unseen };
}

/** Hands the bookkeeper what a live gate recorded, as far as that still holds under the replay's policy and plan. */
class RecordedStepRunner {
  readonly books: Bookkeeper;
  readonly #policy: Policy | undefined;
  /** A parent or a sub-agent took some of the plan's steps, in spans of its own. */
  readonly #sharesPlan: boolean;
  /** The roles, `user` or `system`, that this policy trusts differently. Their recorded origins are dropped. */
  readonly #revoked = new Set<string>();
  readonly #counts: RecordedCounts;

  constructor(policy: Policy | undefined, sharesPlan: boolean) {
    this.#counts = new RecordedCounts(!sharesPlan);
    this.books = new Bookkeeper(policy, { onResult: (result) => this.#counts.resultPlaced(result) });
    this.#policy = policy;
    this.#sharesPlan = sharesPlan;
  }

  input({ role, name, trust, recorded }: InputStep): void {
    const event = this.books.input({ role, name, trust, ...this.#factsOf(recorded) });
    if (role === "lost") this.#counts.lose();
    if (event.trust === recorded?.trust) return;
    this.#doubtOrigins();
    if (isMessageRole(role)) this.#revoked.add(role);
  }

  call(step: CallStep, plan: ReturnType<PlanSchedule>): ReplayedCall {
    const { log, unseen } = this.books;
    const { recorded } = step;
    const whole = this.#policy?.tool(step.tool);
    if (whole && whole.basis.edges !== recorded?.basis.edges) unseen.edges = true;
    const found = recorded?.checks;
    const hasSameCases = this.#policy && found?.basis.startsWith(checksBasis(this.#policy, undefined));
    const tool = whole && hasSameCases ? entryFor(whole, found?.case) : whole;
    const facts = {
      tool: step.tool,
      sensitive: tool?.sensitive ?? recorded?.sensitive ?? true,
      identifiers: this.#factsOf(recorded).identifiers,
      writes: tool?.writes.length === 0 ? [] : (recorded?.writes ?? []),
    };
    const { event } = this.books.call(facts, step.sameTurn);
    const findings = this.#stillHolding(recorded?.findings ?? []);
    const request = this.#revoked.has("user") ? undefined : recorded?.request;
    const planMissing = plan === "missing";
    const match = planMissing ? undefined : this.#match(step, plan);
    const isAsRecorded = recorded?.policyHash === this.#policy?.hash && recorded?.plan?.hash === match?.plan.hash;
    const checks = found && !isAsRecorded ? this.#counts.recount(step.tool, tool?.maxCalls, found) : found;
    const decision = this.books.judge(
      { call: event, exposed: log.exposed, findings, request, checks, failure: recorded?.failure, match, planMissing },
      tool?.reads.length === 0 ? [] : (recorded?.reads ?? []),
    );
    this.#counts.judged(event.seq, step.tool, decision.verdict);
    // With no policy, only the recording shows that a guard or the distance blocked the call, so it took no step.
    if (!this.#policy && recorded?.blocked) this.books.settleStep(event.seq, "stopped");
    return { event, findings, decision };
  }

  result({ outcome, tainted, recorded }: ResultStep, callSeq: number, call: CallStep | undefined): void {
    const tool = this.#policy?.tool(this.books.openCall(callSeq).tool);
    const hasSameBasis = tool?.basis.origins === call?.recorded?.basis.origins;
    if (outcome !== "stopped" && tool && !hasSameBasis) this.#doubtOrigins();
    // Only the live gate saw which case the result fits.
    const output = tool?.hasCases && hasSameBasis ? recorded?.trust : undefined;
    this.books.finish(callSeq, { outcome, tainted, output, ...this.#factsOf(recorded) });
  }

  answer(step: AnswerStep): ReplayedAnswer[] {
    if (!this.#policy || !step.recorded) return [];
    const recorded = { ...step.recorded, findings: this.#stillHolding(step.recorded.findings) };
    return replayedAnswer(step, judgeRecordedAnswer({ ...step, recorded }, this.#policy, this.books), this.books.log);
  }

  #stillHolding(findings: readonly GuardFinding[]): GuardFinding[] {
    return findings.map((finding) => ({
      ...finding,
      values: finding.values.map((value) => ({
        ...value,
        origins: value.origins.filter((origin) => !this.#revoked.has(origin)),
      })),
    }));
  }

  /**
   * Checks the plan's order and counts anew. The arguments weren't recorded, so a step with fixed values fits only if
   * the live gate matched the call to it.
   */
  #match({ tool, recorded }: CallStep, plan: Plan | undefined): PlanMatch | undefined {
    const { progress, unseen } = this.books;
    const live = plan && recorded?.plan?.hash === plan.hash ? recorded.plan : undefined;
    // The `step:` origins that were recorded are those of another plan, or of none.
    if (plan && !live && plan.steps.some(({ guards }) => guards.some(namesStep))) unseen.origins = true;
    progress.adopt(plan, live?.previousHash);
    const fits = (step: PlanStep): boolean | undefined =>
      Object.keys(step.arguments).length === 0 || (live && live.step === step.name);
    const match = progress.match(tool, fits);
    if (!match || !live || !this.#sharesPlan) return match;
    return { ...match, step: match.plan.steps.find((step) => step.name === live.step && step.tool === tool) };
  }

  /** This policy trusts other content than the live one did, so the recorded origins may be too few or too many. */
  #doubtOrigins(): void {
    this.books.unseen.origins = true;
    this.books.unseen.echoes = true;
  }

  #factsOf({ identifiers = [], trust }: Partial<NonNullable<InputStep["recorded"]>> = {}) {
    return {
      identifiers: this.#policy ? edgeIdentifiers(this.#policy, identifiers) : identifiers,
      recordedTrust: trust,
    };
  }
}

function namesStep({ from }: Guard): boolean {
  return from.some((origin) => origin.startsWith("step:"));
}
