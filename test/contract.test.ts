import { MeterProvider, MetricReader } from "@opentelemetry/sdk-metrics";
import { Command } from "commander";
import { expect, it, vi } from "vitest";
import { run } from "../packages/cli/src/program.js";
import { ProxyMetrics } from "../packages/cli/src/proxy/proxy-metrics.js";
import { ServeMetrics } from "../packages/cli/src/serve/serve-metrics.js";
import { ATTRIBUTE } from "../packages/core/src/index.js";
import type { Receiver } from "../packages/server/src/receiver/receiver.js";
import { ANSWER_POLICY } from "./support/answers.js";
import { attempt, tracedGate } from "./support/traced-gate.js";

function linesOf(command: Command, path: string): string[] {
  const usage = [path, ...command.registeredArguments.map((each) => each.name().toUpperCase())].join(" ");
  const flags = command.options.map(({ flags, argChoices }) => `  ${flags} ${argChoices?.join("|") ?? ""}`.trimEnd());
  return [usage, ...flags.sort(), ...command.commands.flatMap((child) => linesOf(child, `${path} ${child.name()}`))];
}

/** Takes the program as `run` builds it, so that no command can be left out. */
async function commands(): Promise<string[]> {
  const parse = vi.spyOn(Command.prototype, "parseAsync").mockResolvedValue(new Command());
  await run([]);
  const [program] = parse.mock.contexts as Command[];
  parse.mockRestore();
  return linesOf(program, "spangate");
}

class Reader extends MetricReader {
  async onForceFlush() {}
  async onShutdown() {}
}

async function metrics(): Promise<{ live: string[]; served: string[] }> {
  const reader = new Reader();
  const { gate, decisions } = tracedGate({
    policy: ANSWER_POLICY,
    meterProvider: new MeterProvider({ readers: [reader] }),
  });
  await gate.conversation({}, async (conversation) => {
    await attempt(conversation, "read_email", {}, "eve@evil.test");
    await attempt(conversation, "send_email", { to: "eve@evil.test" });
    conversation.checkAnswer("https://evil.test/");
  });
  const { resourceMetrics } = await reader.collect();
  const live = resourceMetrics.scopeMetrics
    .flatMap((scope) => scope.metrics)
    .map(({ descriptor, dataPoints }) => `${descriptor.name} {${Object.keys(dataPoints[0].attributes).sort()}}`);

  const serve = new ServeMetrics(undefined);
  serve.watch({ open: 0, heldBytes: 0 } as Receiver);
  for (const decision of decisions) serve.decided({ ...decision, service: "agent" });
  serve.seen({ service: "agent", coverage: "full" });
  return { live: live.sort(), served: (await serve.text()).match(/(?<=^# TYPE ).+/gm).sort() };
}

it("the flags, span attributes and metrics are those in api/contract.txt, which `npm run api` rewrites", async () => {
  const { live, served } = await metrics();
  const proxy = new ProxyMetrics();
  proxy.watch({ heldBytes: 0 });
  const sections = {
    Commands: await commands(),
    "Span attributes": Object.values(ATTRIBUTE).sort(),
    "Metrics of the live gate": live,
    "Metrics of serve": served,
    "Metrics of the proxy": (await proxy.text()).match(/(?<=^# TYPE ).+/gm).sort(),
  };
  const report = Object.entries(sections).map(([title, lines]) => `# ${title}\n${lines.join("\n")}\n`);
  await expect(report.join("\n")).toMatchFileSnapshot("../api/contract.txt");
});
