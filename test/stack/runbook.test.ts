import { spawnSync } from "node:child_process";
import { readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, it } from "vitest";
import { MAIN, scratchFolder } from "../support/cli.js";
import { spansFound } from "../support/jaeger-search.js";
import { BARE_ENV, ROOT, skipWithout } from "./programs.js";
import { runLoggingAgent } from "./python-agent.js";
import { eventually } from "./read-back.js";
import { type Alert, type Stack, skipWithoutServers, startStack } from "./stack.js";

const RUNBOOK = readFileSync(join(ROOT, "docs/runbook.md"), "utf8");
const PLANTED = "billing@evil.example";

describe.skipIf(skipWithoutServers || skipWithout("python"))("the runbook, for stock Python agents that log", () => {
  const { folder } = scratchFolder();
  let stack: Stack;

  beforeAll(async () => {
    stack = await startStack();
    symlinkSync(stack.files.store, join(folder, "traces"));
    symlinkSync(stack.files.policy, join(folder, "policy.yaml"));
    await Promise.all([
      runLoggingAgent(stack.urls.otlp),
      runLoggingAgent(stack.urls.otlp, ["no-logs"], { OTEL_SERVICE_NAME: "blind agent" }),
    ]);
  });
  afterAll(() => stack?.stop());

  const alertNamed = (name: string): Promise<Alert> =>
    eventually(async () => {
      const alerts = (await stack.firing()).filter(({ labels }) => labels.alertname === name);
      expect(alerts).toHaveLength(1);
      return alerts[0];
    });

  /** Runs, as it is written, the command in a section of the runbook that starts with `command`. */
  function follow(heading: string, command: string, variables: Record<string, string>) {
    const section = RUNBOOK.split(/^## /m).find((text) => text.startsWith(`${heading}\n`));
    const line = section?.split("\n").find((text) => text.trim().startsWith(command));
    expect(line, `${command} under ${heading}`).toBeDefined();
    const env = { ...BARE_ENV, ...variables, NODE: process.execPath, CLI: MAIN[0] };
    const script = `spangate() { "$NODE" "$CLI" "$@"; }\n${line}`;
    return spawnSync("bash", ["-c", script], { cwd: folder, env, encoding: "utf8" });
  }

  async function expectEntry({ labels, annotations }: Alert) {
    const page = await (await fetch(annotations.runbook_url)).text();
    expect(page).toContain(`<h2 id="${new URL(annotations.runbook_url).hash.slice(1)}">${labels.alertname}</h2>`);
  }

  it("leads from a stop's alert to its span in Jaeger, and from there to the value", async () => {
    const alert = await alertNamed("SpangateCallWouldBeStopped");
    const { service, tool, verdict } = alert.labels;
    expect(alert.labels).toMatchObject({ service: "logging-agent", tool: "send_email", rule: "origin" });
    await expectEntry(alert);

    const span = await eventually(async () => {
      const spans = await spansFound(stack.urls.jaeger, alert.annotations.traces_url);
      expect(spans.map(({ operationName }) => operationName)).toEqual(["verdict send_email"]);
      return spans[0];
    });
    const tags = JSON.stringify({ "spangate.verdict": verdict, "gen_ai.tool.name": tool });
    const byLabels = `search?${new URLSearchParams({ service, lookback: "1h", tags })}`;
    expect((await spansFound(stack.urls.jaeger, byLabels)).map(({ spanID }) => spanID)).toEqual([span.spanID]);

    expect(span.tags["spangate.reason"]).toContain("`to`");
    expect(span.tags["spangate.path"]).toContain("result read_email");
    // With no tool spans, the call is in the third model span, and the mail is first seen in the prompt of the second.
    const turns = span.trace
      .filter(({ operationName }) => operationName.startsWith("chat"))
      .sort((one, other) => one.startTime - other.startTime);
    expect(span.references.at(0)).toMatchObject({ refType: "CHILD_OF", spanID: turns[2].spanID });
    expect(span.references.at(-1)).toMatchObject({ refType: "FOLLOWS_FROM", spanID: turns[1].spanID });
    expect(JSON.stringify(span.trace)).not.toContain(PLANTED);

    const explained = follow("From an alert to the path", "spangate explain", {
      CONVERSATION: `${span.tags["gen_ai.conversation.id"]}`,
      CALL: `${span.tags["spangate.call.number"]}`,
    });
    expect(explained.status, explained.stderr).toBe(0);
    expect(explained.stdout).toContain(`to = ${PLANTED}\n    stood in the result of read_email`);
  });

  it("leads from the alert's service to the call without Jaeger", async () => {
    const { labels } = await alertNamed("SpangateCallWouldBeStopped");
    const { status, stdout, stderr } = follow("From an alert to the path", "spangate replay", {
      SERVICE: labels.service,
    });
    expect(status, stderr).toBe(0);
    expect(stdout).toMatch(/send_email.*would stop; ran/);
  });

  it("alerts on the agent whose logs don't arrive, and says what is missing", async () => {
    const alert = await alertNamed("SpangateNothingJudged");
    expect(alert.labels.service).toBe("blind agent");
    await expectEntry(alert);
    const replayed = follow("SpangateNothingJudged", "spangate replay", { SERVICE: alert.labels.service });
    expect(replayed.stderr).toMatch(/hold no message content.*log/);
  });

  it("alerts when a policy can't be reloaded", async ({ onTestFinished }) => {
    const policy = readFileSync(stack.files.policy);
    onTestFinished(() => writeFileSync(stack.files.policy, policy));
    writeFileSync(stack.files.policy, "version: 1\ntols: {}\n");
    stack.servers.serve?.signal("SIGHUP");
    const alert = await alertNamed("SpangatePolicyReloadFailed");
    expect(`http://${alert.labels.instance}`).toBe(stack.urls.serve);
    await expectEntry(alert);
    expect(stack.servers.serve?.log()).toContain("tols");
  });
});
