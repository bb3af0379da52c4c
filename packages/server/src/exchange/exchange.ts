import { randomUUID } from "node:crypto";
import type { IncomingHttpHeaders } from "node:http";
import type { ReplayLine } from "../../../analysis/src/index.js";
import { digest, isStopped, type Json } from "../../../core/src/index.js";
import {
  type Asked,
  asJudged,
  type Gate,
  type GateDecision,
  GatedRun,
  noteAnswersChecked,
  PlanError,
  readLiveMessages,
} from "../../../instrumentation/src/index.js";
import type { Message } from "../../../transcript/src/index.js";
import { Refusal } from "../http/refusal.js";
import { type NamedCall, readAnswer } from "./answer-parts.js";
import type { Caller } from "./caller.js";
import type { Prompt } from "./prompt.js";
import { stopLine } from "./stop-line.js";

/** What the check route and the proxy need of the command that runs them. */
export interface ServerGates {
  /** The gate whose metrics have this service's label. */
  gateFor(service: string): Gate;
  /** The service of a caller that names none. */
  readonly service: string;
  /** Runs `work` so that its spans belong to the trace that the headers name. */
  underCaller<Result>(headers: IncomingHttpHeaders, work: () => Result): Result;
  onStop(line: ReplayLine): void;
}

export interface ExchangeOptions {
  readonly wayIn: "check" | "proxy";
  readonly gates: ServerGates;
  readonly headers: IncomingHttpHeaders;
  readonly caller: Caller;
  readonly prompt: Prompt;
  readonly gate: Gate;
  readonly conversationId: string | undefined;
  /** How many of the prompt's first items the gate has read in earlier requests. Undefined means read them all. */
  readonly shown?: number | undefined;
  /** The conversation had turns, and they were dropped from memory. */
  readonly dropped?: boolean;
  /** A chance to change the prompt's messages before the gate reads them. */
  readonly revise?: ((messages: Message[], run: GatedRun) => Message[]) | undefined;
}

export interface CallDecision extends GateDecision {
  /** For a call that doesn't run: what to give the model as its result. */
  readonly messageForModel?: string;
}

/**
 * Judges one request to a model and its answer. Run `promptSteps` to its end, give the answer to `show`, and get the
 * verdicts from `decide`.
 */
export class Exchange {
  readonly run: GatedRun;
  readonly #options: ExchangeOptions;
  readonly #asked: Asked;
  /** A prompt may end with the start of the answer, which the model then continues. Undefined until it is read. */
  #answerBegun: readonly Message[] | undefined;
  #calls: readonly NamedCall[] = [];
  readonly #decisions: CallDecision[] = [];

  /** Opens a request in the gate's conversation. @throws Refusal */
  constructor(options: ExchangeOptions) {
    const { gates, headers, prompt } = options;
    this.#options = options;
    this.#asked = { promptKey: digest([prompt.items.length, prompt.items.at(-1)], 32), attemptKey: randomUUID() };
    this.run = gates.underCaller(headers, () => this.#open());
  }

  /**
   * Gives the gate the prompt, and yields after each model turn so that the caller can let other work run. A failure
   * closes the request.
   *
   * @throws Refusal
   */
  *promptSteps(): Iterable<void> {
    try {
      yield* this.#showPrompt();
    } catch (error) {
      this.run.close({ error });
      throw error;
    }
  }

  /** Records the answer as far as it has come, and judges its new calls. @throws UnreadableAnswer */
  show(answer: readonly Json[], callParts: readonly Json[]): void {
    // Without its prompt a conversation looks unexposed, and every call would pass.
    if (!this.#answerBegun) throw new Error("An answer can't be judged before its prompt.");
    const { messages, calls } = readAnswer(answer, callParts);
    this.#calls = calls;
    this.run.modelAnswered([...this.#answerBegun, ...messages], this.#asked);
  }

  /** One decision for each call that has been shown. It waits for the approver, if there is one to ask. */
  async decide(): Promise<readonly CallDecision[]> {
    const undecided = this.#calls.slice(this.#decisions.length);
    this.#decisions.push(...(await Promise.all(undecided.map((call) => this.#decide(call)))));
    return this.#decisions;
  }

  #open(): GatedRun {
    const { gate, conversationId: id, caller, prompt } = this.#options;
    const labels = { service: caller.service, ...(prompt.model && { model: prompt.model }) };
    noteAnswersChecked(gate);
    try {
      // The history comes from the agent and not from its end user, so it is trusted not to be forged.
      return GatedRun.join(gate, { id, history: "trusted", agent: caller.agent, labels });
    } catch (error) {
      throw error instanceof PlanError ? new Refusal(409, error.message) : error;
    }
  }

  *#showPrompt(): Iterable<void> {
    const { prompt, shown, dropped, revise } = this.#options;
    const { run } = this;
    if (dropped) run.lose("it was dropped from memory");
    else if (prompt.lacksTurns && shown === undefined) run.lose("its provider keeps turns that the gate hasn't seen");
    const rest = shown === undefined ? undefined : readLiveMessages(prompt.items.slice(shown));
    const read = rest?.every(isReadableAlone) ? rest : readLiveMessages(prompt.items, prompt.system);
    const messages = revise?.(read, run) ?? read;
    const end = messages.findLastIndex(({ role }) => role !== "assistant") + 1;
    yield;
    if (end > 0) yield* run.promptSteps(messages.slice(0, end), { fromModelRequests: true });
    this.#answerBegun = messages.slice(end);
  }

  async #decide(named: NamedCall): Promise<CallDecision> {
    const { gates, wayIn, caller } = this.#options;
    const { id, tool, givenId } = named;
    const call = this.run.call(asJudged(named));
    const decision = { ...call.report(await call.handOut()), callId: givenId };
    if (isStopped(decision) && decision.approval !== "approved")
      gates.onStop(stopLine(call, decision, wayIn, caller.service));
    if (decision.runs) return decision;
    this.run.forget({ id, tool });
    return { ...decision, messageForModel: call.messageForModel };
  }
}

/**
 * Whether a message can be read without those before it. An attachment or a program's notice can't: if it comes twice
 * it is two sources, and only the whole prompt shows whether this copy is a new one.
 */
function isReadableAlone({ role }: Message): boolean {
  return role === "assistant" || role === "tool" || role === "user";
}
