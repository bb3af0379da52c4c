import { type ModelProxy, PROXY_OUTCOMES, type ProxyOutcome } from "../../../server/src/index.js";
import { PrometheusPage } from "../telemetry/prometheus-page.js";

/** The proxy's own metrics. Its gates add theirs to the same page. */
export class ProxyMetrics extends PrometheusPage {
  readonly #requests = this.meter.createCounter("spangate.proxy.requests", {
    description: "Requests, by what came of them.",
  });

  constructor() {
    super();
    // Start every series at 0, or Prometheus's `rate()` would miss its first event.
    for (const outcome of PROXY_OUTCOMES) this.#requests.add(0, { outcome });
  }

  watch(proxy: Pick<ModelProxy, "heldBytes">): void {
    this.meter
      .createObservableGauge("spangate.proxy.held_bytes", { description: "The requests and answers under way." })
      .addCallback((result) => result.observe(proxy.heldBytes));
  }

  ended(outcome: ProxyOutcome): void {
    this.#requests.add(1, { outcome });
  }
}
