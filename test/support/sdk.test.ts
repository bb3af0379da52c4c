import { context, trace } from "@opentelemetry/api";
import { expect, it } from "vitest";
import { InMemorySpanExporter, majorOf, NodeTracerProvider, SimpleSpanProcessor } from "./sdk.js";

const line = process.env.SPANGATE_TEST_SDK ?? "2";

it(`runs the tests on the ${line}.x SDK, with its API and its context manager`, async () => {
  const exporter = new InMemorySpanExporter();
  new NodeTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).register();
  const span = trace.getTracer("test").startSpan("outer");
  const active = await context.with(trace.setSpan(context.active(), span), async () => {
    await Promise.resolve();
    return trace.getActiveSpan();
  });
  span.end();

  expect(active).toBe(span);
  expect(exporter.getFinishedSpans()[0].resource.attributes["telemetry.sdk.version"].split(".")[0]).toBe(line);
  expect(majorOf("context-async-hooks")).toBe(line);
  expect(globalThis[Symbol.for("opentelemetry.js.api.1")].version).toMatch(line === "2" ? /^1\.9\./ : /^1\.10\./);
});
