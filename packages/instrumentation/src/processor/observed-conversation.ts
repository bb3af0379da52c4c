import { randomUUID } from "node:crypto";
import { type SpanContext, TraceFlags } from "@opentelemetry/api";
import {
  type AnswerDecision,
  type CallStep,
  type Edge,
  type JudgedCall,
  type Outcome,
  type Plan,
  type Policy,
  planFor,
  readContent,
  type Step,
  StepRunner,
  WEIGHTS,
} from "../../../core/src/index.js";
import {
  Builder,
  descendants,
  type Extent,
  Histories,
  isCallAlone,
  type Labels,
  type Part,
  sameJson,
} from "../../../transcript/src/index.js";
import type { Settings } from "../settings/settings.js";
import { Hasher } from "../spans/hasher.js";
import { edgesInto, Links } from "../spans/links.js";

export interface ObservedCall {
  readonly step: CallStep;
  edges: readonly Edge[];
  judged: JudgedCall;
  /** Undefined until its result is in the graph. */
  outcome?: Outcome;
  /** What the host was last told of it: whether it runs. */
  reportedAsRunning?: boolean;
}

/** What the engine was told: a step, or the arguments that an earlier call turned out to have. */
type Told =
  { readonly step: Step; readonly isInDoubt: boolean } | { readonly call: number; readonly arguments: unknown };

/** A conversation as other instrumentation's spans show it. Its verdicts come too late to stop anything. */
export class ObservedConversation {
  policy: Policy;
  runner: StepRunner;
  links: Links;
  readonly #plans: readonly Plan[];
  readonly #hasher: Hasher;
  /** Kept so that it can be judged again under another policy. The content is shared with the builder. */
  readonly #told: Told[] = [];
  #weight: number = 2 * WEIGHTS.conversation;
  readonly #builder = new Builder();
  readonly #histories = new Histories();
  /** By their place among the call steps. One is dropped once its span has its verdict and its result is known. */
  readonly #calls = new Map<number, ObservedCall>();
  readonly #unreported = new Set<ObservedCall>();
  readonly #answers: AnswerDecision[] = [];
  #callCount = 0;
  #turnHasSpan = false;
  #attributeLabels: Labels = {};
  #plan: Plan | undefined;

  constructor({ policy, plans, hashSecret }: Settings) {
    this.policy = policy;
    this.#plans = plans;
    this.#hasher = new Hasher(hashSecret ?? randomUUID());
    this.runner = this.#newRunner();
    this.links = new Links(this.runner.engine.log.graph, this.#hasher);
  }

  /** Goes through the conversation again if this is another policy. Nothing that was reported is reported again. */
  adopt(policy: Policy): void {
    if (policy === this.policy) return;
    const missesEvents = this.runner.engine.unseen.events;
    this.policy = policy;
    this.runner = this.#newRunner();
    const { engine } = this.runner;
    engine.unseen.events = missesEvents;
    const calls: JudgedCall[] = [];
    for (const told of this.#told) {
      const judged = "step" in told ? this.#tell(told.step, told.isInDoubt) : calls[told.call];
      if (judged && "step" in told) calls.push(judged);
      else if (judged && "call" in told) calls[told.call] = engine.reconsider(judged, readContent(told.arguments));
    }
    for (const [index, call] of this.#calls) {
      call.judged = calls[index] ?? call.judged;
      call.edges = edgesInto(engine.log.graph, call.judged.event);
    }
    this.links = new Links(engine.log.graph, this.#hasher, this.links.state());
  }

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return this.#weight + WEIGHTS.key * this.#histories.size + this.runner.engine.indexWeight;
  }

  /** Takes in more spans, and judges the calls that have run. */
  read(part: Part): void {
    for (const node of descendants(part.roots)) {
      const { history, retrieval } = node.activity;
      // The builder knows a repeated message by its identity, so the prompts of every trace must share one table.
      node.activity = { ...node.activity, history: this.#histories.adopt(history) };
      this.#weigh(retrieval?.content);
    }
    if (part.labels) this.#attributeLabels = { ...part.labels, ...this.#attributeLabels };
    this.#builder.read(part.roots);
    this.judge("ran", (this.#callCount === 0 && isCallAlone(part)) || awaitsPrompt(part));
  }

  /**
   * With `mayLackPast`, earlier events may be missing, so no call is allowed this time. Later calls are judged as
   * usual, since their spans may show that nothing was missing.
   */
  judge(extent: Extent, mayLackPast = false): void {
    for (const step of this.#builder.takeSteps(extent)) this.#run(step, mayLackPast && step.kind === "call");
  }

  /** The call that a tool span records, and whether it ran. */
  callIn(span: SpanContext): { call: ObservedCall; runs: boolean } | undefined {
    const { index = -1, request, result } = this.#builder.callIn(span) ?? {};
    const call = this.#calls.get(index);
    if (!call) return undefined;
    // It was judged with an earlier call of its turn, before its own span showed what the tool really got.
    if (
      call.outcome === undefined &&
      request?.arguments !== undefined &&
      !sameJson(request.arguments, call.step.arguments)
    ) {
      call.judged = this.runner.engine.reconsider(call.judged, readContent(request.arguments));
      this.#told.push({ call: index, arguments: request.arguments });
    }
    return { call, runs: result?.outcome !== "stopped" };
  }

  /** The unreported calls that will get no tool span: they have a result already, or their trace has ended. */
  takeCallsWithoutSpan(endedTrace: string | undefined): ObservedCall[] {
    const calls = [...this.#unreported].filter(
      ({ step, outcome, reportedAsRunning }) =>
        reportedAsRunning !== undefined || outcome !== undefined || step.span?.traceId === endedTrace,
    );
    for (const call of calls) this.#unreported.delete(call);
    return calls.filter(({ reportedAsRunning }) => reportedAsRunning === undefined);
  }

  /** The decisions on answers since it was last asked. */
  takeAnswers(): AnswerDecision[] {
    return this.#answers.splice(0);
  }

  #newRunner(): StepRunner {
    const labels = (): Labels => ({ ...this.#attributeLabels, ...this.#builder.labels });
    return new StepRunner(this.policy, { plans: () => (this.#plan ??= planFor(this.#plans, labels())) });
  }

  #tell(step: Step, isInDoubt: boolean): JudgedCall | undefined {
    const { unseen } = this.runner.engine;
    if (!isInDoubt || unseen.events) return this.runner.run(step);
    unseen.events = true;
    const judged = this.runner.run(step);
    unseen.events = false;
    return judged;
  }

  #run(step: Step, isInDoubt: boolean): void {
    if (step.kind === "answer") {
      const decision = this.runner.answer(step);
      if (decision) this.#answers.push(decision);
      // The builder keeps its text.
      this.#weight += WEIGHTS.character * (step.text?.length ?? 0);
      return;
    }
    const judged = this.#tell(step, isInDoubt);
    this.#told.push({ step, isInDoubt });
    this.#weigh("content" in step ? step.content : "arguments" in step ? step.arguments : undefined);
    if (judged && step.kind === "call") {
      const call = { step, judged, edges: edgesInto(this.runner.engine.log.graph, judged.event) };
      this.#calls.set(this.#callCount++, call);
      const [span] = step.toolSpans ?? [];
      if (span) this.links.remember(judged.event.seq, { ...span, traceFlags: TraceFlags.SAMPLED });
      // A call from a turn that only a prompt's history shows isn't happening now.
      if (span || step.requested?.index !== undefined || this.#turnHasSpan) this.#unreported.add(call);
    } else if (step.kind === "model") this.#turnHasSpan = step.span !== undefined;
    else if (step.kind === "result") {
      const call = this.#calls.get(step.call);
      if (call) call.outcome = step.outcome;
      if (call?.reportedAsRunning && call.step.toolSpans?.length) this.#calls.delete(step.call);
    }
  }

  /** The builder and the engine each keep an event and its content. */
  #weigh(content: unknown): void {
    const characters = content === undefined ? 0 : readContent(content).text.length;
    this.#weight += 2 * (WEIGHTS.event + WEIGHTS.character * characters);
  }
}

/**
 * Whether content is captured, but a tool ran inside a model span that is still open and doesn't show its prompt yet.
 */
function awaitsPrompt({ roots }: Part): boolean {
  const activities = descendants(roots).map(({ activity }) => activity);
  return (
    activities.some(({ kind, running, history }) => kind === "model" && running && !history) &&
    activities.some(({ call }) => call?.arguments !== undefined)
  );
}
