import {
  countOf,
  isStopped,
  LIMITS,
  type Plan,
  type Policy,
  TOO_MANY_EVENTS,
  type Verdict,
} from "../../../core/src/index.js";
import { mapConversations, type StoredConversation } from "../../../traces/src/index.js";
import { type CaveatState, Caveats } from "../conversations/caveats.js";
import type { ConversationSource } from "../conversations/conversation-source.js";
import { coverageOf } from "../conversations/coverage.js";
import { analysisScript, savePolicy, type ThreadSettings } from "../threads/thread-settings.js";
import { type AnswerLine, answerLine } from "./answer-line.js";
import { type Conformance, conformanceOf } from "./conformance.js";
import { GuardPaths, type PathSighting } from "./guard-paths.js";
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

/** A conversation's result and what the totals need of it, as JSON data. */
interface Judged extends Required<ReplayResult> {
  readonly toolCalls: number;
  readonly coverage: keyof ReplayTotals["coverage"];
  readonly caveats: CaveatState;
  readonly sightings: readonly PathSighting[];
}

export interface ReplayerOptions {
  /**
   * Without one, only the plans are judged where a live gate recorded the conversation, and else `init`'s draft too.
   */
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
    const { lines, answers, conformance } = this.#count(this.judge(conversation));
    return { ...(this.#policy?.answerLinks && { answers }), lines, conformance };
  }

  /** @internal The same as `replay` for each conversation, on several threads if the input is large. */
  async *replayAll(conversations: ConversationSource): AsyncIterable<Judged> {
    const work = {
      finish: (conversation: StoredConversation) => this.judge(conversation),
      script: analysisScript,
      settings: (): ThreadSettings => ({
        policy: savePolicy(this.#policy),
        plans: this.#plans.map((plan) => plan.toJSON()),
      }),
    };
    for await (const judged of mapConversations(conversations, work)) yield this.#count(judged);
  }

  /** @internal Counts nothing, so any thread can do it in any order. */
  judge(conversation: StoredConversation): Judged {
    const { steps, sharedCalls = 0 } = conversation;
    const { schedule, caveat } = plansInForce(conversation, this.#plans);
    const { graph, calls, answers, unseen, basis } = rebuild(conversation, this.#policy, schedule);
    const caveats = new Caveats();
    if (caveat) caveats.add(conversation, caveat);
    if (graph.events.length >= LIMITS.eventsPerConversation)
      caveats.add(conversation, `${TOO_MANY_EVENTS}, past which the gate stops every sensitive call`);
    if (basis === "draft") caveats.add(conversation, "no policy was given, so the draft of `spangate init` stands in");
    caveats.addGaps(conversation, unseen);
    if (unseen.origins || unseen.echoes)
      caveats.add(conversation, "without content, the origins of some values can't be told under this policy");

    const callSteps = steps.filter((step) => step.kind === "call");
    const notRun = callsNotRun(steps);
    const lines: ReplayLine[] = [];
    const sightings: PathSighting[] = [];
    let toolCalls = 0;
    for (const [call, { decision, findings }] of calls.entries()) {
      const step = callSteps[call];
      if (!step || call < sharedCalls) continue;
      toolCalls++;
      sightings.push(...this.#guardPaths.sightingsIn(step, findings));
      if (!decision.sensitive && decision.verdict === "allow") continue;
      lines.push(replayLine(conversation, { call, span: step.span, ran: !notRun.has(call) }, decision));
    }
    const planned = callSteps.some((step) => schedule(step) !== undefined);
    const conformance = planned ? conformanceOf(conversation, calls, notRun, this.#plans) : undefined;
    const answerLines = answers.flatMap((answer) => answerLine(conversation, answer, graph) ?? []);
    const first = conformance?.firstDeviation?.call;
    return {
      lines: lines.map((line) => (line.call === first ? { ...line, firstDeviation: true } : line)),
      answers: answerLines,
      conformance,
      toolCalls,
      coverage: coverageOf(conversation, [...lines, ...answerLines]),
      caveats: caveats.toJSON(),
      sightings,
    };
  }

  #count(judged: Judged): Judged {
    const { lines, answers, conformance, toolCalls, coverage, caveats, sightings } = judged;
    this.#caveats.merge(caveats);
    for (const sighting of sightings) this.#guardPaths.add(sighting);
    this.#counts.conversations++;
    this.#counts.toolCalls += toolCalls;
    if (lines.some(isStopped)) this.#counts.interrupted++;
    this.#counts.stoppedButRan += lines.filter((line) => isStopped(line) && line.ran).length;
    for (const { verdict } of lines) this.#verdicts[verdict]++;
    for (const { verdict } of answers) this.#answers[verdict]++;
    if (conformance) this.#outcomes[conformance.outcome]++;
    this.#coverage[coverage]++;
    return judged;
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
