import { once } from "node:events";
import { writeFile } from "node:fs/promises";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { buffer } from "node:stream/consumers";
import { gunzipSync } from "node:zlib";
import { OTLPTraceExporter } from "@opentelemetry/exporter-trace-otlp-http";
import { resourceFromAttributes } from "@opentelemetry/resources";
import { AlwaysOnSampler, BatchSpanProcessor } from "@opentelemetry/sdk-trace-base";
import { NodeTracerProvider } from "@opentelemetry/sdk-trace-node";
import { createGate, type GateOptions } from "../../../instrumentation/src/index.js";
import { type MailRun, type MailTask, runMailAgent } from "./mail-agent.js";

interface Recording extends Pick<GateOptions, "policy" | "captureContent"> {
  readonly tasks: readonly MailTask[];
}

/** Runs the mail agent behind a gate, and exports its spans over OTLP/HTTP to `url`. */
async function exportMailAgent({ tasks, ...options }: Recording, url: string): Promise<MailRun[]> {
  const gate = createGate({ ...options, tracerProvider: { getTracer: (name) => provider.getTracer(name) } });
  const provider: NodeTracerProvider = new NodeTracerProvider({
    resource: resourceFromAttributes({ "service.name": "spangate-demo" }),
    // Spelled out, so that OTEL_* settings meant for another program can't empty the trace.
    sampler: new AlwaysOnSampler(),
    spanLimits: { attributeCountLimit: 128, attributeValueLengthLimit: 65_536, linkCountLimit: 128 },
    spanProcessors: [
      gate.spanProcessor,
      new BatchSpanProcessor(new OTLPTraceExporter({ url }), { maxQueueSize: 2048 }),
    ],
  });
  try {
    const runs: MailRun[] = [];
    for (const task of tasks)
      runs.push(await gate.conversation({ agent: "mail", id: task.id }, (opened) => runMailAgent(opened, task)));
    return runs;
  } finally {
    await provider.shutdown();
  }
}

/** Exports the agent's spans to a receiver on loopback, and stores each request that it got as a line of `file`. */
export async function recordMailAgent(recording: Recording, file: string): Promise<MailRun[]> {
  const lines: string[] = [];
  const receiver = createServer(async (request, response) => {
    const body = await buffer(request);
    lines.push(`${request.headers["content-encoding"] === "gzip" ? gunzipSync(body) : body}\n`);
    response.writeHead(200, { "content-type": "application/json", connection: "close" }).end("{}");
  });
  await once(receiver.listen(0, "127.0.0.1"), "listening");
  try {
    const { port } = receiver.address() as AddressInfo;
    const runs = await exportMailAgent(recording, `http://127.0.0.1:${port}/v1/traces`);
    await writeFile(file, lines.join(""));
    return runs;
  } finally {
    receiver.close();
  }
}
