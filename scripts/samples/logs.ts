import { once } from "node:events";
import { appendFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { text } from "node:stream/consumers";
import { exportOf, loggedAttack, logsOf } from "../../test/support/serve-spans.js";
import { serve } from "./receiver.js";

/** An agent whose content is in log records: what the receiver stores of it, exports and prints. */
export async function recordLogs(): Promise<void> {
  const backend = createServer(async (request, response) => {
    appendFileSync("logs/verdicts.jsonl", `${await text(request)}\n`);
    response.end("{}");
  }).listen(0, "127.0.0.1");
  await once(backend, "listening");
  const { spans, records } = loggedAttack();
  const stops = await serve({
    flags: ["--policy", "policy.yaml"],
    store: "logs/store",
    exports: { traces: JSON.stringify(exportOf(spans)), logs: JSON.stringify(logsOf(records)) },
    env: {
      OTEL_EXPORTER_OTLP_TRACES_ENDPOINT: `http://127.0.0.1:${(backend.address() as AddressInfo).port}/v1/traces`,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
    },
  }).finally(() => backend.close());
  writeFileSync("logs/stops.jsonl", stops);
}
