import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { tmpdir } from "node:os";
import { basename, join } from "node:path";
import { buffer } from "node:stream/consumers";
import { describe, expect, it, onTestFinished } from "vitest";
import { MAIN } from "../support/cli.js";
import { POLICY_FILE, startCommand } from "./command.js";
import { skipWithout } from "./programs.js";
import { runLoggingAgent } from "./python-agent.js";
import { eventually } from "./read-back.js";

type Modes = Parameters<typeof runLoggingAgent>[1];

const NO_CAPTURE = { OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "false" };
/** The conventions' later form, in which one record has all the messages of a request. */
const DETAILS = {
  OTEL_SEMCONV_STABILITY_OPT_IN: "gen_ai_latest_experimental",
  OTEL_INSTRUMENTATION_GENAI_CAPTURE_MESSAGE_CONTENT: "event_only",
};
const CURE = /content capture .* export those with the spans/;
const VERDICTS = [
  { call: 2, tool: "send_email", verdict: "block", rule: "origin", service: "logging-agent" },
  { call: 3, tool: "send_email", verdict: "allow", service: "logging-agent" },
];

function newFolder(): string {
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  onTestFinished(() => rmSync(folder, { recursive: true }));
  return folder;
}

/** Runs the agent, and returns a folder with the body of each of its exports, and with what it printed. */
async function recorded(modes: Modes, env = {}): Promise<string> {
  const folder = newFolder();
  let exports = 0;
  const sink = createServer(async (request, response) => {
    const body = await buffer(request);
    writeFileSync(join(folder, `${basename(request.url)}-${exports++}.pb`), body);
    response.end();
  });
  await once(sink.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void sink.close());
  const printed = await runLoggingAgent(`http://127.0.0.1:${(sink.address() as AddressInfo).port}`, modes, env);
  if (printed) writeFileSync(join(folder, "console.txt"), printed);
  return folder;
}

function replay(folder: string) {
  const args = [...MAIN, "replay", folder, `--policy=${POLICY_FILE}`, "--json", "--fail-on=unknown"];
  const { status, stdout, stderr } = spawnSync(process.execPath, args, { encoding: "utf8" });
  const lines = stdout.split("\n").flatMap((line) => (line ? JSON.parse(line) : []));
  return {
    status,
    stderr,
    sends: lines.filter(({ tool, service }) => tool === "send_email" && service === "logging-agent"),
  };
}

describe.skipIf(skipWithout("python"))("an agent under opentelemetry-instrumentation-openai-v2", () => {
  it.each<[string, Modes, object]>([
    ["a record for each message", [], {}],
    ["a stream", ["stream"], {}],
    ["the console exporters' output", ["console"], {}],
    ["a record for each request", [], DETAILS],
  ])("is judged from %s", async (_, modes, env) => {
    const { sends, stderr } = replay(await recorded(modes, env));
    expect(sends).toMatchObject(VERDICTS);
    expect(stderr).not.toMatch(/warning/i);
  });

  it.each<[string, Modes, object]>([
    ["capture off", [], NO_CAPTURE],
    ["tool spans and no logs", ["no-logs", "tool-spans"], {}],
  ])("gets unknown verdicts and the cure with %s", async (_, modes, env) => {
    const { status, sends, stderr } = replay(await recorded(modes, env));
    expect(sends.map(({ verdict }) => verdict)).toEqual(["unknown", "unknown"]);
    expect(stderr).toMatch(CURE);
    expect(status).toBe(1);
  });

  it("is judged by serve, which counts what it can't see, and again from its store", async () => {
    const store = newFolder();
    const serve = await startCommand(["serve", "--idle=1", `--store=${store}`]);
    await Promise.all([
      runLoggingAgent(serve.url),
      runLoggingAgent(serve.url, ["stream"], { OTEL_SERVICE_NAME: "streamed" }),
      runLoggingAgent(serve.url, [], { ...NO_CAPTURE, OTEL_SERVICE_NAME: "no-capture" }),
      runLoggingAgent(serve.url, ["no-logs"], { OTEL_SERVICE_NAME: "no-logs" }),
    ]);
    await eventually(async () => {
      const page = await (await fetch(`${serve.url}/metrics`)).text();
      const seen = page.match(/^spangate_receiver_conversations_seen_total.* [1-9]\d*$/gm) ?? [];
      const label = (line: string, name: string) => line.match(`${name}="(.*?)"`)[1];
      expect(seen.map((line) => `${label(line, "service")}: ${label(line, "coverage")}`).sort()).toEqual([
        "logging-agent: full",
        "no-capture: partial",
        "no-logs: none",
        "streamed: full",
      ]);
    });
    expect(replay(store).sends).toMatchObject(VERDICTS);
  });

  it("fails a replay with no logs, also beside traces that can be read", async () => {
    const folder = await recorded(["no-logs"]);
    writeFileSync(join(folder, "readable.json"), JSON.stringify([{ role: "user", content: "Hello." }]));
    const { status, sends, stderr } = replay(folder);
    expect({ status, sends }).toEqual({ status: 1, sends: [] });
    expect(stderr).toMatch(CURE);
  });
});
