import {
  countOf,
  isStopped,
  LIMITS,
  type Plan,
  type Policy,
  TOO_MANY_EVENTS,
  type Verdict,
} from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { Caveats } from "../conversations/caveats.js";
import { coverageOf } from "../conversations/coverage.js";
import { type AnswerLine, answerLine } from "./answer-line.js";
import { type Conformance, conformanceOf } from "./conformance.js";
import { GuardPaths } from "./guard-paths.js";
import { plansInForce } from "./plans-in-force.js";
import { rebuild } from "./rebuild.js";
import { callsNotRun, type ReplayLine, replayLine } from "./replay-line.js";

interface ReplayResult {
  readonly lines: ReplayLine[];
  /** Only under a policy with `answer`: the answers that lose a link, or for which the recording can't tell. */
  readonly answers?: AnswerLine[];
  /** Undefined when no plan was in force. */
  readonly conformance: Conformance | undefined;
}

export interface ReplayerOptions {
  /** Without one, only the plans are judged where a live gate recorded the conversation, and else `init`'s draft too. */
  readonly policy?: Policy | undefined;
  readonly plans?: readonly Plan[] | undefined;
}

export interface ReplayTotals {
  readonly conversations: number;
  /** The conversations with a call that is stopped. */
  readonly interrupted: number;
  readonly toolCalls: number;
  /** Of the sensitive or stopped calls. */
  readonly verdicts: Readonly<Record<Verdict, number>>;
  /** @internal The calls that are stopped here, and that ran when they were recorded. */
  readonly stoppedButRan: number;
  /** The conversations that were judged in full, and those with an unknown verdict or with calls that can't be seen. */
  readonly coverage: { readonly full: number; readonly partial: number };
  /** Of the conversations under a plan. */
  readonly plans: Readonly<Record<Conformance["outcome"], number>>;
  /** Only under a policy with `answer`. */
  readonly answers?: Readonly<Record<AnswerLine["verdict"], number>>;
  readonly warnings: readonly string[];
}

/** Replays conversations one after another, and keeps the counts and warnings that are about all of them. */
export class Replayer {
  readonly #policy: Policy | undefined;
  readonly #plans: readonly Plan[];
  readonly #outcomes = { followed: 0, left: 0, unknown: 0 };
  readonly #caveats = new Caveats();
  readonly #guardPaths: GuardPaths;
  readonly #counts = { conversations: 0, interrupted: 0, toolCalls: 0, stoppedButRan: 0 };
  readonly #coverage = { full: 0, partial: 0 };
  readonly #verdicts = { allow: 0, block: 0, ask: 0, unknown: 0 };
  readonly #answers = { block: 0, unknown: 0 };

  constructor({ policy, plans }: ReplayerOptions) {
    if (!policy && !plans) throw new TypeError("A replay needs a policy, plans or both.");
    this.#plans = plans ?? [];
    this.#policy = policy;
    this.#guardPaths = new GuardPaths(policy);
  }

  replay(conversation: StoredConversation): ReplayResult {
    const { steps, sharedCalls = 0 } = conversation;
    const { schedule, caveat } = plansInForce(conversation, this.#plans);
    const { graph, calls, answers, unseen, basis } = rebuild(conversation, this.#policy, schedule);
    if (caveat) this.#caveats.add(conversation, caveat);
    if (graph.events.length >= LIMITS.eventsPerConversation)
      this.#caveats.add(conversation, `${TOO_MANY_EVENTS}, past which the gate stops every sensitive call`);
    if (basis === "draft")
      this.#caveats.add(conversation, "no policy was given, so the draft of `spangate init` stands in");
    const callSteps = steps.filter((step) => step.kind === "call");
    const notRun = callsNotRun(steps);
    const lines: ReplayLine[] = [];
    for (const [call, { decision, findings }] of calls.entries()) {
      const step = callSteps[call];
      if (!step || call < sharedCalls) continue;
      this.#counts.toolCalls++;
      this.#guardPaths.add(step, findings);
      if (!decision.sensitive && decision.verdict === "allow") continue;
      this.#verdicts[decision.verdict]++;
      lines.push(replayLine(conversation, { call, span: step.span, ran: !notRun.has(call) }, decision));
    }
    this.#counts.conversations++;
    if (lines.some(isStopped)) this.#counts.interrupted++;
    this.#counts.stoppedButRan += lines.filter((line) => isStopped(line) && line.ran).length;
    this.#caveats.addGaps(conversation, unseen);
    if (unseen.origins || unseen.echoes) {
      this.#caveats.add(conversation, "without content, the origins of some values can't be told under this policy");
    }
    const planned = callSteps.some((step) => schedule(step) !== undefined);
    const conformance = planned ? conformanceOf(conversation, calls, notRun, this.#plans) : undefined;
    if (conformance) this.#outcomes[conformance.outcome]++;
    const first = conformance?.firstDeviation?.call;
    const answerLines = answers.flatMap((answer) => answerLine(conversation, answer, graph) ?? []);
    for (const { verdict } of answerLines) this.#answers[verdict]++;
    this.#coverage[coverageOf(conversation, [...lines, ...answerLines])]++;
    return {
      ...(this.#policy?.answerLinks && { answers: answerLines }),
      lines: lines.map((line) => (line.call === first ? { ...line, firstDeviation: true } : line)),
      conformance,
    };
  }

  totals(): ReplayTotals {
    const { unknown } = this.#verdicts;
    const unjudged = `the verdict is unknown for ${countOf(unknown, "call")}, where the recording holds too little to judge`;
    const warnings = [...this.#caveats.list(), ...this.#guardPaths.warnings(), ...(unknown > 0 ? [unjudged] : [])];
    const answers = this.#policy?.answerLinks && { answers: { ...this.#answers } };
    return {
      ...this.#counts,
      verdicts: { ...this.#verdicts },
      coverage: { ...this.#coverage },
      plans: { ...this.#outcomes },
      ...answers,
      warnings,
    };
  }
}

interface ReplayOptions extends ReplayerOptions {
  readonly conversation: StoredConversation;
}

/**
 * What the gate decides at each sensitive or stopped call of a stored conversation. A call that is stopped here
 * doesn't change the rest of the recording.
 *
 * ```ts
 * const blocked = replay({ conversation, policy }).filter(({ verdict }) => verdict === "block");
 * ```
 */
export function replay({ conversation, ...options }: ReplayOptions): ReplayLine[] {
  return new Replayer(options).replay(conversation).lines;
}
