import { readFileSync } from "node:fs";
import { context, trace } from "@opentelemetry/api";
import type * as Base from "@opentelemetry/sdk-trace-base";
import type * as Node from "@opentelemetry/sdk-trace-node";

// The OpenTelemetry SDK for tests: the 3.x line if that is installed, else 2.x. Both answer to 2.x's names.

export type { ReadableSpan } from "@opentelemetry/sdk-trace-base";

/** Read from the file, which 3.x doesn't export. The path is from the working directory, so that a bundle finds it too. */
export function majorOf(name: string): string {
  const manifest = `node_modules/@opentelemetry/${name}/package.json`;
  return JSON.parse(readFileSync(manifest, "utf8")).version.split(".")[0];
}

async function secondLine() {
  const { NodeTracerProvider } = await import("@opentelemetry/sdk-trace-node");
  return { ...(await import("@opentelemetry/sdk-trace-base")), NodeTracerProvider };
}

/** In 3.x a processor takes one options object, and the app registers the provider and the context manager itself. */
async function thirdLine() {
  const sdk = await import("@opentelemetry/sdk-trace");
  const { AsyncLocalStorageContextManager } = await import("@opentelemetry/context-async-hooks");
  return {
    ...sdk,
    BasicTracerProvider: sdk.TracerProvider,
    NodeTracerProvider: class extends sdk.TracerProvider {
      register() {
        trace.setGlobalTracerProvider(this);
        context.setGlobalContextManager(new AsyncLocalStorageContextManager().enable());
      }
    },
    SimpleSpanProcessor: class extends sdk.SimpleSpanProcessor {
      constructor(exporter: Base.SpanExporter) {
        super({ exporter });
      }
    },
    BatchSpanProcessor: class extends sdk.BatchSpanProcessor {
      constructor(exporter: Base.SpanExporter, options?: Base.BufferConfig) {
        super({ exporter, ...options });
      }
    },
  };
}

export const {
  AlwaysOffSampler,
  AlwaysOnSampler,
  BasicTracerProvider,
  BatchSpanProcessor,
  InMemorySpanExporter,
  NodeTracerProvider,
  SimpleSpanProcessor,
} = (await (majorOf("sdk-trace") === "2" ? secondLine() : thirdLine())) as typeof Base & typeof Node;
