import type { Counter, Histogram, Meter } from "@opentelemetry/api";
import type { Decision, Policy } from "../../../core/src/index.js";

/** A bucket at 0 tells the sinks with a gap from those with none. */
const HOPS = [0, 1, 2, 3, 4, 5, 6, 8, 12, 16, 24, 32, 64, 128];
const SECONDS = [1e-5, 2.5e-5, 5e-5, 1e-4, 2.5e-4, 5e-4, 0.001, 0.0025, 0.005, 0.01, 0.025, 0.1, 1];
const DISTANCE_KINDS = ["sequence", "influence", "conservative"] as const;

/** The metrics of decisions, the same from a live gate and from `spangate serve`. */
export class DecisionMetrics {
  readonly #decisions: Counter;
  readonly #gap: Histogram;
  readonly #distance: Histogram;
  readonly #duration: Histogram;

  constructor(meter: Meter) {
    const inHops = { unit: "{hop}", advice: { explicitBucketBoundaries: HOPS } };
    this.#decisions = meter.createCounter("spangate.decisions", { description: "Tool calls judged.", unit: "{call}" });
    this.#gap = meter.createHistogram("spangate.sink.gap", {
      description: "The gap between a sensitive call and the source nearest to it by influence.",
      ...inHops,
    });
    this.#distance = meter.createHistogram("spangate.sink.distance", {
      description: "The hops from the nearest source to a sensitive call.",
      ...inHops,
    });
    this.#duration = meter.createHistogram("spangate.gate.duration", {
      description: "The time that the live gate took to judge a call.",
      unit: "s",
      advice: { explicitBucketBoundaries: SECONDS },
    });
  }

  /** `tool` must come from a bounded set, such as `toolLabel` gives. */
  decided(tool: string, { verdict, rule = "none", enforced, sensitive, distances }: LabelledDecision): void {
    this.#decisions.add(1, { tool, verdict, rule, enforced });
    if (!sensitive || !distances) return;
    this.#gap.record(distances.gap, { tool });
    for (const kind of DISTANCE_KINDS) this.#distance.record(distances[kind], { tool, kind });
  }

  took(seconds: number): void {
    this.#duration.record(seconds);
  }
}

type LabelledDecision = Pick<Decision, "verdict" | "enforced" | "sensitive" | "distances"> & {
  readonly rule?: Decision["rule"] | "none";
};

/** The tool's entry in the policy. A model can invent names without end, and a glob can match them. */
export function toolLabel(policy: Policy, tool: string): string {
  return policy.tool(tool).entry ?? "(unlisted)";
}
