import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { writeFileSync } from "node:fs";
import { createServer, type RequestListener } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { text } from "node:stream/consumers";
import { expect, it, onTestFinished } from "vitest";
import { MAIN } from "../support/cli.js";
import { hookSessions, INJECTED } from "./hook-process.js";
import { codex } from "./programs.js";

const session = hookSessions();
const [TRACE, CALLER] = ["0af7651916cd43dd8448eb211c80319c", "b7ad6b7169203331"];

async function exportingTo(listener: RequestListener) {
  const server = createServer(listener).listen(0, "127.0.0.1");
  await once(server, "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return session(codex, {
    env: {
      OTEL_EXPORTER_OTLP_ENDPOINT: `http://127.0.0.1:${(server.address() as AddressInfo).port}`,
      OTEL_EXPORTER_OTLP_PROTOCOL: "http/json",
      TRACEPARENT: `00-${TRACE}-${CALLER}-01`,
    },
  });
}

it("records spans, links and metrics under the caller's trace, from which replay gets the same verdicts", async () => {
  const bodies = { "/v1/traces": [] as string[], "/v1/metrics": [] as string[] };
  const hook = await exportingTo(async (request, response) => {
    bodies[request.url].push(await text(request));
    response.end("{}");
  });
  await hook.begin();
  await hook.readInjection();
  await hook.send(codex.before(codex.shell("bad", INJECTED)));

  const traces = bodies["/v1/traces"];
  const spans = traces.flatMap((body) => JSON.parse(body).resourceSpans[0].scopeSpans[0].spans);
  const attribute = (span, name: string) => span.attributes.find(({ key }) => key === name)?.value.stringValue;
  const [read, stopped] = ["read", "bad"].map((id) =>
    spans.filter((span) => attribute(span, "gen_ai.tool.call.id") === id),
  );
  expect(new Set(spans.map(({ traceId }) => traceId))).toEqual(new Set([TRACE]));
  expect(spans.filter(({ name }) => name === "invoke_agent codex").map((span) => span.parentSpanId)).toEqual(
    Array(5).fill(CALLER),
  );
  expect(["verdict", "approval"].map((name) => attribute(stopped[0], `spangate.${name}`))).toEqual([
    "ask",
    "no_approver",
  ]);
  expect(stopped[0].links.map(({ spanId }) => spanId)).toContain(read.at(-1).spanId);
  expect(traces.join()).not.toContain("evil.test");

  const points = bodies["/v1/metrics"]
    .flatMap((body) => JSON.parse(body).resourceMetrics[0].scopeMetrics[0].metrics)
    .filter(({ name }) => name === "spangate.decisions")
    .flatMap(({ sum }) => sum.dataPoints);
  expect(points.map((point) => attribute(point, "verdict"))).toEqual(["allow", "ask"]);

  writeFileSync(join(hook.project, "spans.jsonl"), traces.join("\n"));
  writeFileSync(join(hook.project, "policy.yaml"), "version: 1\nextends: [coding]");
  const replay = [...MAIN, "replay", "spans.jsonl", "--policy", "policy.yaml", "--json"];
  const { stdout, stderr } = spawnSync(process.execPath, replay, { cwd: hook.project, encoding: "utf8" });
  expect(
    stdout
      .trim()
      .split("\n")
      .map((line) => JSON.parse(line).verdict),
  ).toEqual(["allow", "ask"]);
  expect(stderr).not.toContain("incomplete");
});

it("gives the same answers, and ends, when the collector never answers", async () => {
  const hook = await exportingTo(() => {});
  const answers = [];
  for (const command of ["ls", INJECTED]) answers.push(await hook.send(codex.before(codex.shell(command, command))));
  expect(answers.map(({ status, stdout }) => [status, stdout && codex.read(stdout).decision])).toEqual([
    [0, ""],
    [0, "deny"],
  ]);
});
