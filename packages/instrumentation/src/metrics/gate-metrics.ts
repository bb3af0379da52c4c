import { type Counter, createNoopMeter, type MeterProvider, metrics } from "@opentelemetry/api";
import {
  type AnswerDecision,
  type Decision,
  LIMIT_NAMES,
  type LimitName,
  type Policy,
} from "../../../core/src/index.js";
import { report, shielded } from "../diagnostics/shielded.js";
import { DecisionMetrics, toolLabel } from "./decision-metrics.js";

interface Instruments {
  readonly decisions: DecisionMetrics;
  readonly answers: Counter;
  readonly evictions: Counter;
  readonly lost: Counter;
  readonly limits: Counter;
}

/** A live gate's metrics. None of its methods throws, and with no meter provider they do nothing. */
export class GateMetrics {
  readonly #scope: string;
  readonly #given: MeterProvider | undefined;
  #provider: MeterProvider | undefined;
  #instruments: Instruments | undefined;

  constructor(scope: string, provider: MeterProvider | undefined) {
    this.#scope = scope;
    this.#given = provider;
  }

  get provider(): MeterProvider {
    return this.#given ?? metrics.getMeterProvider();
  }

  /** Whether decisions are being counted here, so that `spangate serve` must not count them again. */
  get active(): boolean {
    return this.#current() !== undefined;
  }

  /** `policy` is the one that made the decision. */
  decided(decision: Decision, policy: Policy): void {
    this.#use(({ decisions }) => decisions.decided(toolLabel(policy, decision.tool), decision));
  }

  /** Apart from the decisions, which dashboards and alerts take for tool calls. */
  answered({ verdict, rule, enforced }: AnswerDecision): void {
    this.#use(({ answers }) => answers.add(1, { verdict, rule: rule ?? "none", enforced }));
  }

  took(millis: number): void {
    this.#use(({ decisions }) => decisions.took(millis / 1000));
  }

  evicted(): void {
    this.#use(({ evictions }) => evictions.add(1));
  }

  lost(): void {
    this.#use(({ lost }) => lost.add(1));
  }

  reached(limit: LimitName): void {
    this.#use(({ limits }) => limits.add(1, { limit }));
  }

  #use(work: (instruments: Instruments) => void): void {
    const instruments = this.#current();
    if (instruments) shielded("recording a metric", () => work(instruments));
  }

  /**
   * Unlike a tracer, a meter that was taken before the provider was registered stays idle for good, so this asks anew.
   */
  #current(): Instruments | undefined {
    try {
      const { provider } = this;
      if (provider !== this.#provider) {
        this.#provider = provider;
        this.#instruments = undefined;
        this.#instruments = instrumentsOf(provider, this.#scope);
      }
      return this.#instruments;
    } catch (error) {
      report("recording a metric failed", error);
      return undefined;
    }
  }
}

function instrumentsOf(provider: MeterProvider, scope: string): Instruments | undefined {
  const meter = provider.getMeter(scope);
  if (meter === createNoopMeter()) return undefined;
  const counter = (name: string, unit: string, description: string): Counter =>
    meter.createCounter(name, { unit, description });
  const evictions = counter(
    "spangate.conversation.evictions",
    "{conversation}",
    "Idle conversations dropped from memory.",
  );
  const lost = counter("spangate.conversation.lost", "{conversation}", "Conversations resumed with no state to go on.");
  // A rate misses the first event of a series that starts above zero.
  evictions.add(0);
  lost.add(0);
  const limits = counter(
    "spangate.limits.reached",
    "{event}",
    "Events that were past a size limit or couldn't be read whole.",
  );
  for (const limit of LIMIT_NAMES) limits.add(0, { limit });
  const answers = counter("spangate.answers", "{answer}", "Answers whose links were judged.");
  return { decisions: new DecisionMetrics(meter), answers, evictions, lost, limits };
}
