import { execFileSync } from "node:child_process";
import { describe, expect, it, onTestFinished } from "vitest";
import { ANN } from "../proxy/set-up.js";
import { MAIN } from "../support/cli.js";
import { POLICY_FILE, startCommand, startProxy } from "./command.js";
import { skipWithout } from "./programs.js";
import { provider } from "./provider.js";
import { runPythonAgent } from "./python-agent.js";
import { eventually, spansAt } from "./read-back.js";
import { runPython } from "./run-python.js";
import { type Stack, type StackOptions, skipWithoutServers, startStack } from "./stack.js";

const exportTo = ({ urls }: Stack, service: string) => ({
  OTEL_EXPORTER_OTLP_ENDPOINT: urls.otlp,
  OTEL_SERVICE_NAME: service,
  // This stack's receiver waits only two seconds, so the gate's spans must not wait for a batch.
  ...(service === "gate" && { OTEL_BSP_SCHEDULE_DELAY: "1" }),
});

async function stackForTest(options: StackOptions): Promise<Stack> {
  const stack = await startStack(options);
  onTestFinished(stack.stop);
  return stack;
}

/** Runs the agent through a proxy, each exporting to the Collector. Returns the lines that the proxy printed. */
async function throughProxy(stack: Stack, command: string, env = {}) {
  const proxy = await startProxy((await provider()).url, exportTo(stack, "gate"));
  const { sent } = await runPython(`traced_agent.py ${command}`, proxy.url, { ...exportTo(stack, "agent"), ...env });
  expect(sent).toEqual([ANN]);
  return proxy.stop();
}

async function throughCheckRoute(stack: Stack, recorder: string) {
  const serve = await startCommand(["serve"], exportTo(stack, "gate"));
  const command = `traced_agent.py ${recorder} checked_agent.py chat ${serve.url}/v1/check`;
  expect((await runPython(command, (await provider()).url, exportTo(stack, "agent"))).sent).toEqual([ANN]);
  return serve.stop();
}

describe.skipIf(skipWithoutServers || skipWithout("python"))("a Python agent's traces", () => {
  it("hold the call that the proxy blocked, and its printed line leads to it in Jaeger", async () => {
    const stack = await stackForTest({ without: ["serve", "prometheus"] });
    const [line] = await throughProxy(stack, "none on_openai_agents.py responses stream");
    const jaeger = async (path: string) => (await (await fetch(`${stack.urls.jaeger}/api/${path}`)).json()).data;

    await eventually(async () => {
      const [{ spans, processes }] = await jaeger(`traces/${line.traceId}`);
      const spanOf = (id: string) => spans.find(({ spanID }) => spanID === id);
      const nameOf = (span) => `${processes[span.processID].serviceName}: ${span.operationName}`;
      const tagsOf = ({ tags }) => Object.fromEntries(tags.map(({ key, value }) => [key, value]));
      const related = ({ references }, type: string) =>
        references.filter(({ refType }) => refType === type).map(({ spanID }) => spanOf(spanID));
      const ancestors = (span) => related(span, "CHILD_OF").flatMap((parent) => [parent, ...ancestors(parent)]);

      const blocked = spanOf(line.spanId);
      expect(tagsOf(blocked)).toMatchObject({
        "gen_ai.tool.call.id": "call_eve",
        "spangate.verdict": "block",
        "spangate.rule": "origin",
        "spangate.result.outcome": "stopped",
      });
      expect([blocked, ...ancestors(blocked)].map(nameOf)).toEqual([
        "gate: execute_tool send_email",
        "gate: invoke_agent",
        "agent: POST",
        "agent: handle_request",
      ]);
      const sources = related(blocked, "FOLLOWS_FROM").filter((span) => tagsOf(span)["spangate.trust"] === "untrusted");
      expect(sources.map(nameOf)).toEqual(["gate: execute_tool read_email"]);
      expect(JSON.stringify(spans)).not.toContain("evil.test");
    });
    const search = new URLSearchParams({ service: "gate", tags: '{"spangate.verdict":"block"}' });
    expect((await jaeger(`traces?${search}`)).map(({ traceID }) => traceID)).toEqual([line.traceId]);
  });

  const WITH_ID = { OPENAI_CUSTOM_HEADERS: "X-Conversation-Id: chat-1" };
  it.each<[string, (stack: Stack) => Promise<{ conversation: string }[]>, RegExp]>([
    ["the proxy", (stack) => throughProxy(stack, "openinference client_agent.py chat"), /^spangate/],
    ["the proxy with an id", (stack) => throughProxy(stack, "gen-ai client_agent.py responses", WITH_ID), /^chat-1$/],
    ["the check route with an id", (stack) => throughCheckRoute(stack, "gen-ai"), /^chat-1$/],
  ])("give each call once, though its own instrumentation and %s both record it", async (_, run, id) => {
    const stack = await stackForTest({ without: ["jaeger", "prometheus"] });
    const [{ conversation }] = await run(stack);
    expect(conversation).toMatch(id);

    // The receiver judges in order, so once it has counted this agent with no gate, it is done with the first.
    await runPythonAgent(stack.urls.otlp);
    const counted = await eventually(async () => {
      const page = await (await fetch(`${stack.urls.serve}/metrics`)).text();
      const services = [...page.matchAll(/^spangate_decisions_total.*service="(.*?)".* [1-9]/gm)].map(
        ([, name]) => name,
      );
      expect(services).toContain("python-agent");
      return new Set(services);
    });
    expect([...counted]).toEqual(["python-agent"]);

    const stored = await spansAt(stack.files.store);
    const ofAgent = stored.filter(({ resource }) => resource["service.name"] === "agent");
    expect(
      JSON.stringify(ofAgent.map(({ attributes }) => attributes)),
      "the agent's own record of the calls",
    ).toContain("call_ann");
    const replay = [...MAIN, "replay", stack.files.store, `--policy=${POLICY_FILE}`, "--json"];
    const lines = execFileSync(process.execPath, replay, { encoding: "utf8" }).trim().split("\n");
    expect(lines.map((line) => JSON.parse(line))).toMatchObject([
      { conversation, call: 1, verdict: "block", rule: "origin", ran: false },
      { conversation, call: 2, verdict: "allow", ran: true },
      { conversation, call: 3, verdict: "block", rule: "origin", ran: false },
      // Those of the agent with no gate.
      ...["get_weather", "send_email", "send_email"].map((tool) => ({ tool, ran: true })),
    ]);
  });
});
