import type { Meter } from "@opentelemetry/api";
import { PrometheusExporter, PrometheusSerializer } from "@opentelemetry/exporter-prometheus";
import { MeterProvider } from "@opentelemetry/sdk-metrics";

const MAX_SERIES = 10_000;

/** A meter whose metrics a server shows at `/metrics`. */
export class PrometheusPage {
  readonly #reader = new PrometheusExporter({ preventServerStart: true });
  readonly meter: Meter = new MeterProvider({
    readers: [this.#reader],
    views: [{ instrumentName: "*", aggregationCardinalityLimit: MAX_SERIES }],
  }).getMeter("spangate");

  async text(): Promise<string> {
    const { resourceMetrics } = await this.#reader.collect();
    // With no target_info and no scope labels, which would only describe the server.
    return new PrometheusSerializer(undefined, false, undefined, true, true).serialize(resourceMetrics);
  }
}
