import type { Counter } from "@opentelemetry/api";
import { keptIn, type Policy } from "../../../core/src/index.js";
import { DecisionMetrics, toolLabel } from "../../../instrumentation/src/index.js";
import type { ObservedDecision, Receiver, ReceiverCounter, SeenConversation } from "../../../server/src/index.js";
import { boundedLabel } from "../telemetry/bounded-label.js";
import { PrometheusPage } from "../telemetry/prometheus-page.js";
import { MAX_SERVICES, serviceMeter } from "../telemetry/service-meter.js";

const MAX_TOOLS = 200;

const COUNTERS: Readonly<Record<ReceiverCounter, readonly [name: string, description: string]>> = {
  accepted: ["spans.accepted", "Spans acknowledged, repeats included."],
  rejected: ["spans.rejected", "Unusable spans in requests that were otherwise accepted."],
  logsAccepted: ["log_records.accepted", "Log records with GenAI content acknowledged, repeats included."],
  logsRejected: ["log_records.rejected", "Unusable GenAI log records in requests that were otherwise accepted."],
  evictions: ["evictions", "Conversations dropped from memory early."],
  judgeErrors: ["judge.errors", "Times that a conversation could not be judged."],
  workerFailures: ["worker.failures", "Threads that died, ran out of memory or overran, and were replaced."],
  storeErrors: ["store.errors", "Failed writes to the store."],
  deletedFiles: ["store.deleted_files", "Files deleted for the store's size or retention."],
};

/** What `/metrics` shows: the decisions, by service, and the receiver's own state. */
export class ServeMetrics extends PrometheusPage {
  readonly #byService = new Map<string, DecisionMetrics>();
  readonly #counters = new Map<string, Counter>();
  readonly #serviceLabel = boundedLabel(MAX_SERVICES);
  readonly #undeclaredTool = boundedLabel(MAX_TOOLS);
  #policy: Policy | undefined;
  readonly #refused = this.meter.createCounter("spangate.receiver.requests.refused", {
    description: "Requests answered with an error.",
  });
  readonly #seen = this.meter.createCounter("spangate.receiver.conversations.seen", {
    description: "Conversations, by how much of each could be judged.",
  });
  readonly #verdictsLost = this.meter.createCounter("spangate.receiver.verdicts.lost", {
    description: "Verdict spans that could not be exported.",
  });
  readonly #reloads = this.meter.createCounter("spangate.receiver.reloads", {
    description: "Times that the policy and the plans were read again.",
  });

  constructor(policy: Policy | undefined) {
    super();
    this.#policy = policy;
    // Start every counter at 0, or Prometheus's `rate()` would miss its first event.
    for (const [counter, [name, description]] of Object.entries(COUNTERS)) {
      this.#counters.set(counter, this.meter.createCounter(`spangate.receiver.${name}`, { description }));
      this.#counters.get(counter)?.add(0);
    }
    for (const status of [400, 401, 413, 415, 503]) this.#refused.add(0, { status });
    for (const outcome of ["ok", "failed"]) this.#reloads.add(0, { outcome });
    this.#verdictsLost.add(0);
  }

  watch(receiver: Receiver): void {
    const gauge = (name: string, description: string, read: () => number): void =>
      this.meter
        .createObservableGauge(`spangate.receiver.${name}`, { description })
        .addCallback((result) => result.observe(read()));
    gauge("conversations.open", "Conversations that wait to be judged, or are being judged.", () => receiver.open);
    gauge("held_bytes", "About how much memory the held spans take.", () => receiver.heldBytes);
  }

  decided(decision: ObservedDecision): void {
    const service = this.#serviceLabel(decision.service ?? "unknown_service");
    const metrics = keptIn(this.#byService, service, () => new DecisionMetrics(serviceMeter(service, this.meter)));
    const { tool } = decision;
    metrics.decided(this.#policy ? toolLabel(this.#policy, tool) : this.#undeclaredTool(tool), decision);
  }

  seen({ service = "unknown_service", coverage }: SeenConversation): void {
    this.#seen.add(1, { service: this.#serviceLabel(service), coverage });
  }

  verdictsLost(count: number): void {
    this.#verdictsLost.add(count);
  }

  reloaded(policy: Policy | undefined): void {
    this.#policy = policy;
    this.#reloads.add(1, { outcome: "ok" });
  }

  reloadFailed(): void {
    this.#reloads.add(1, { outcome: "failed" });
  }

  count(counter: ReceiverCounter, count: number): void {
    this.#counters.get(counter)?.add(count);
  }

  refused(status: number): void {
    this.#refused.add(1, { status });
  }
}
