import {
  context,
  defaultTextMapGetter,
  type MeterProvider,
  ROOT_CONTEXT,
  type TracerProvider,
} from "@opentelemetry/api";
import { AsyncLocalStorageContextManager } from "@opentelemetry/context-async-hooks";
import {
  ExportResultCode,
  getNumberFromEnv,
  setGlobalErrorHandler,
  W3CTraceContextPropagator,
} from "@opentelemetry/core";
import { OTLPMetricExporter as JsonMetricExporter } from "@opentelemetry/exporter-metrics-otlp-http";
import { OTLPMetricExporter as ProtobufMetricExporter } from "@opentelemetry/exporter-metrics-otlp-proto";
import { OTLPTraceExporter as JsonTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { OTLPTraceExporter as ProtobufTraceExporter } from "@opentelemetry/exporter-trace-otlp-proto";
import {
  defaultResource,
  detectResources,
  envDetector,
  type Resource,
  resourceFromAttributes,
} from "@opentelemetry/resources";
import { PeriodicExportingMetricReader, MeterProvider as SdkMeterProvider } from "@opentelemetry/sdk-metrics";
import { BasicTracerProvider, BatchSpanProcessor, type SpanExporter } from "@opentelemetry/sdk-trace-base";
import { isExported, otlpSetting, type Signal } from "./export-settings.js";

/** The providers of a command that runs a gate for someone else's agent. Each is undefined if its signal isn't exported. */
export interface Telemetry {
  readonly service: string;
  readonly tracerProvider: TracerProvider | undefined;
  readonly meterProvider: MeterProvider | undefined;
  /** Runs `work` so that the spans which it starts are children of the span that `traceparent` names. */
  underCaller<Result>(headers: Readonly<Record<string, unknown>>, work: () => Result): Result;
  /**
   * Returns a function that gives a provider for spans in another service's name, such as verdicts on an agent's calls.
   * All these providers share one queue. Undefined if traces aren't exported.
   */
  providersByService(
    maxQueueSize: number,
    onExported: (count: number, failed: boolean) => void,
  ): ((service: string) => TracerProvider) | undefined;
  /** Exports what is still queued, and gives up after `withinMillis`. It never rejects. */
  shutdown(withinMillis: number): Promise<void>;
}

type Warn = (message: string) => void;

/** Sets the SDK up from the standard `OTEL_*` variables. A wrong setting or a failed export is only a warning. */
export function startTelemetry(warn: Warn, defaultService = "spangate"): Telemetry {
  const resource = defaultResource()
    .merge(resourceFromAttributes({ "service.name": defaultService }))
    .merge(detectResources({ detectors: [envDetector] }));
  const spanExporter = (): SpanExporter | undefined =>
    ifExported("TRACES", warn, (json) => (json ? new JsonTraceExporter() : new ProtobufTraceExporter()));
  const exporter = spanExporter();
  const tracerProvider =
    exporter && new BasicTracerProvider({ resource, spanProcessors: [new BatchSpanProcessor(exporter)] });
  const queues: BatchSpanProcessor[] = [];
  const meterProvider = ifExported("METRICS", warn, (json) => metricProvider(resource, json));
  setGlobalErrorHandler(onceAMinute(warn));
  context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
  const propagator = new W3CTraceContextPropagator();
  return {
    service: String(resource.attributes["service.name"]),
    tracerProvider,
    meterProvider,
    underCaller: (headers, work) =>
      headers.traceparent
        ? context.with(propagator.extract(ROOT_CONTEXT, headers, defaultTextMapGetter), work)
        : work(),
    providersByService(maxQueueSize, onExported) {
      const separateExporter = exporter && spanExporter();
      if (!separateExporter) return undefined;
      const queue = new BatchSpanProcessor(withExportReports(separateExporter, onExported), { maxQueueSize });
      queues.push(queue);
      return (service) =>
        new BasicTracerProvider({
          resource: resource.merge(resourceFromAttributes({ "service.name": service })),
          spanProcessors: [queue],
        });
    },
    async shutdown(withinMillis) {
      let timer: NodeJS.Timeout | undefined;
      const exported = Promise.allSettled([tracerProvider, meterProvider, ...queues].map((each) => each?.shutdown()));
      await Promise.race([exported, new Promise((resolve) => (timer = setTimeout(resolve, withinMillis)))]);
      clearTimeout(timer);
    },
  };
}

function ifExported<Provider>(signal: Signal, warn: Warn, make: (json: boolean) => Provider): Provider | undefined {
  if (!isExported(signal)) return undefined;
  const protocol = otlpSetting(signal, "PROTOCOL") ?? "http/protobuf";
  try {
    if (protocol === "http/protobuf" || protocol === "http/json") return make(protocol === "http/json");
    warn(`${signal.toLowerCase()} aren't exported: the OTLP protocol is ${protocol}; use http/protobuf or http/json`);
  } catch (error) {
    warn(`${signal.toLowerCase()} aren't exported: ${(error as Error).message}`);
  }
  return undefined;
}

function withExportReports(exporter: SpanExporter, onExported: (count: number, failed: boolean) => void): SpanExporter {
  return {
    export: (spans, done) =>
      exporter.export(spans, (result) => {
        onExported(spans.length, result.code !== ExportResultCode.SUCCESS);
        done(result);
      }),
    shutdown: () => exporter.shutdown(),
  };
}

function metricProvider(resource: Resource, json: boolean): SdkMeterProvider {
  const exportIntervalMillis = getNumberFromEnv("OTEL_METRIC_EXPORT_INTERVAL") ?? 60_000;
  const reader = new PeriodicExportingMetricReader({
    exporter: json ? new JsonMetricExporter() : new ProtobufMetricExporter(),
    exportIntervalMillis,
    exportTimeoutMillis: Math.min(getNumberFromEnv("OTEL_METRIC_EXPORT_TIMEOUT") ?? 30_000, exportIntervalMillis),
  });
  return new SdkMeterProvider({ resource, readers: [reader] });
}

/** A collector that is down fails every export, and a warning for each would flood the log. */
function onceAMinute(warn: Warn): (error: unknown) => void {
  let last = Number.NEGATIVE_INFINITY;
  return (error) => {
    if (performance.now() - last < 60_000) return;
    last = performance.now();
    const { message, code } = Object(error) as NodeJS.ErrnoException;
    warn(`telemetry couldn't be exported: ${message || code || String(error)}`);
  };
}
