import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { describe, expect, it, onTestFinished } from "vitest";
import { MAIN, scratchFolder } from "../support/cli.js";
import { spansFound } from "../support/jaeger-search.js";
import { ROOT, skipWithout } from "./programs.js";
import { runLoggingAgent } from "./python-agent.js";
import { eventually } from "./read-back.js";
import { CONFIG, type Stack, type StackOptions, skipWithoutServers, startStack } from "./stack.js";

const COMPLETE = join(CONFIG, "collector.yaml");
const VERDICTS = 'search?service=logging-agent&lookback=1h&tags={"spangate.event":"verdict"}';
/** The agent's request and its five model calls. */
const AGENT_SPANS = 6;
/** Longer than a batch waits in the Collector, and than `serve` waits to judge. */
const ONE_ROUND = 3000;

describe.skipIf(skipWithoutServers || skipWithout("python"))("the verdict spans of an agent that logs", () => {
  const { save } = scratchFolder();

  async function afterAgent(options: StackOptions): Promise<Stack> {
    const stack = await startStack({ without: ["prometheus"], ...options });
    onTestFinished(stack.stop);
    await runLoggingAgent(stack.urls.otlp);
    return stack;
  }

  const inJaeger = ({ urls }: Stack) =>
    eventually(async () => {
      const spans = await spansFound(urls.jaeger, VERDICTS);
      expect(spans.map(({ tags }) => tags["spangate.verdict"]).sort()).toEqual(["allow", "block"]);
      return spans;
    });

  const page = async (url: string) => (await fetch(url)).text();
  /** The sum of the series that start with `selector`. */
  async function total(url: string, selector: string): Promise<number> {
    const lines = (await page(url)).split("\n").filter((line) => line.startsWith(selector));
    return lines.reduce((sum, line) => sum + Number(line.split(" ").at(-1)), 0);
  }
  const sentToServe = async ({ urls }: Stack) => {
    const sent = /^otelcol_exporter_sent_spans\w*\{.*exporter="otlp_http\/spangate".* (\d+)$/m;
    return Number(sent.exec(await page(urls.collectorTelemetry))?.[1]);
  };

  it.each(["json", "proto"])("reach Jaeger, and not serve, the span metrics or the %s file", async (format) => {
    const stack = await afterAgent({ env: { COLLECTOR_FILE_FORMAT: format } });
    await inJaeger(stack);
    await sleep(ONE_ROUND);
    expect(await sentToServe(stack)).toBe(AGENT_SPANS);
    expect(await total(stack.urls.collectorMetrics, "traces_span_metrics_calls_total")).toBe(AGENT_SPANS);
    expect(readFileSync(stack.files.traces, "latin1")).not.toContain("spangate.verdicts");

    // The file has the log records too, or no call could be seen in it.
    const replay = [...MAIN, "replay", stack.files.traces, `--policy=${stack.files.policy}`, "--json", "--stopped"];
    const { stdout, stderr } = spawnSync(process.execPath, replay, { encoding: "utf8" });
    expect(stdout, stderr).toMatch(/^\{.*"tool":"send_email".*"verdict":"block".*\}\n$/);
  });

  it("make no further verdict when a Collector without the filter loops them back", async () => {
    const unfiltered = save(
      "loop.yaml",
      "service: { pipelines: { traces/spangate: { processors: [memory_limiter] } } }",
    );
    const stack = await afterAgent({ configs: [COMPLETE, unfiltered] });
    await eventually(async () => expect(await sentToServe(stack)).toBe(AGENT_SPANS + 2));
    await sleep(2 * ONE_ROUND);
    expect(await sentToServe(stack)).toBe(AGENT_SPANS + 2);
    expect(await total(`${stack.urls.serve}/metrics`, "spangate_decisions_total")).toBe(4);
    await inJaeger(stack);
  });

  it("go through a Collector's own pipeline, and not through the fragment's", async () => {
    const stack = await afterAgent({
      configs: [join(ROOT, "test/stack/existing-collector.yaml"), join(CONFIG, "fragment.yaml")],
      without: ["jaeger", "prometheus"],
    });
    await eventually(() => expect(readFileSync(stack.files.traces, "utf8")).toContain("verdict send_email"));
    await sleep(ONE_ROUND);
    expect(await sentToServe(stack)).toBe(AGENT_SPANS);
  });

  it("make the tail sampler keep the trace of a call that only serve would stop", async () => {
    const stack = await afterAgent({
      configs: [COMPLETE, join(CONFIG, "tail-sampling.yaml")],
      env: { SAMPLING_PERCENT: "0" },
    });
    const [{ trace }] = await inJaeger(stack);
    expect(trace).toHaveLength(AGENT_SPANS + 2);
  });
});
