import { writeFileSync } from "node:fs";
import { JsonTraceSerializer } from "@opentelemetry/otlp-transformer";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { BlockedError, createGate, type Gate, type GateOptions } from "../../packages/instrumentation/src/index.js";

/** Gates whose spans go to one file, as those of several replicas would. */
export class Recording {
  readonly #exporter = new InMemorySpanExporter();
  readonly #tracerProvider = new BasicTracerProvider({
    resource: resourceFromAttributes({ "service.name": "samples" }),
    spanProcessors: [new SimpleSpanProcessor(this.#exporter)],
  });

  newGate(options: GateOptions): Gate {
    return createGate({
      ...options,
      tracerProvider: this.#tracerProvider,
      snapshotSecret: "a secret for samples only",
    });
  }

  async save(file: string): Promise<void> {
    await this.#tracerProvider.forceFlush();
    const request = JsonTraceSerializer.serializeRequest(this.#exporter.getFinishedSpans());
    writeFileSync(file, `${new TextDecoder().decode(request)}\n`);
  }
}

export function ignoreStop(error: unknown): void {
  if (!(error instanceof BlockedError)) throw error;
}
