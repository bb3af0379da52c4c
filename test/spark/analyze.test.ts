import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, beforeAll, describe, expect, test } from "vitest";
import { buildInto, ROOT } from "../../bench/build.js";
import { Cluster } from "../../bench/traces/cluster.js";
import { generate } from "../../bench/traces/generate.js";

const python = process.env.SPANGATE_TEST_PYSPARK;

/** A model turn in a trace of its own, which only a call id ties to the turn before it. */
function looseTurn(turn: number): string {
  const asks = (id: number) => ({ role: "assistant", parts: [{ type: "tool_call", name: "read", id: `loose${id}` }] });
  const earlier = turn > 1 ? [asks(turn - 1), { role: "tool", tool_call_id: `loose${turn - 1}`, content: "a" }] : [];
  const attributes = Object.entries({
    "gen_ai.operation.name": "chat",
    "gen_ai.input.messages": JSON.stringify([{ role: "user", content: "Go" }, ...earlier]),
    "gen_ai.output.messages": JSON.stringify([asks(turn)]),
  }).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const span = { traceId: `${turn}`, spanId: "1", startTimeUnixNano: turn, endTimeUnixNano: turn, attributes };
  return `${JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans: [span] }] }] })}\n`;
}

/** A model turn whose messages are log records, a line each, so that they land in different files. */
function loggedTurn(): string[] {
  const ids = { traceId: "10c", spanId: "1" };
  const records = [
    ["user.message", { content: "Go" }],
    ["choice", { message: { tool_calls: [{ id: "logged", function: { name: "read", arguments: "{}" } }] } }],
  ].map(([name, body], at) => ({ ...ids, timeUnixNano: at + 1, eventName: `gen_ai.${name}`, body }));
  const span = { ...ids, name: "chat", startTime: 1, attributes: { "gen_ai.operation.name": "chat" } };
  const resource = { "service.name": "in-logs" };
  return [{ ...span, resource }, ...records].map((each) => `${JSON.stringify(each)}\n`);
}

describe.skipIf(!python && !process.env.CI)("on a cluster of two workers", () => {
  let folder: string;
  let cluster: Cluster;
  let job: string[];
  let expected: string;

  beforeAll(async () => {
    if (!python) throw new Error("Run .ci/spark, or set SPANGATE_TEST_PYSPARK to a Python that has pyspark.");
    folder = mkdtempSync(join(tmpdir(), "spangate-spark-"));
    cluster = new Cluster(python, join(folder, "cluster"), "brief");
    const command = buildInto(folder);
    const spangate = (...args: string[]) =>
      execFileSync(process.execPath, [command, ...args], { encoding: "utf8", stdio: "pipe" });
    spangate("demo", "--out", folder);
    const fixtures = ["ai6", "ai7-genai-denied", "otel-openai", "traceloop-openai"].map((name) =>
      join(ROOT, `test/fixtures/traces/${name}.otlp.jsonl`),
    );
    generate(join(folder, "all.jsonl"), [join(folder, "demo-trace.jsonl"), ...fixtures], 3e6);
    const lines = readFileSync(join(folder, "all.jsonl"), "utf8").split(/(?<=\n)/);
    lines.push(...[1, 2, 3].map(looseTurn), ...loggedTurn());
    const traces = join(folder, "traces");
    mkdirSync(traces);
    for (const file of [0, 1, 2, 3, 4])
      writeFileSync(join(traces, `${file}.jsonl`), `${lines.filter((_, at) => at % 5 === file).join("")}damaged\n`);

    const options = [
      traces,
      "--by",
      "service",
      "--json",
      "--show-content",
      "--trace-url",
      "https://example.com/{traceId}",
    ];
    expected = spangate("analyze", ...options, "--html", join(folder, "expected.html"));
    expect(JSON.parse(expected).pairs).toBeGreaterThan(100);
    expect(expected).toContain("in-logs");
    job = [
      join(ROOT, "spark/analyze.py"),
      "--spangate",
      `'${process.execPath}' '${command}'`,
      ...options,
      "--html",
      join(folder, "report.html"),
    ];
    await cluster.start();
  });
  afterAll(async () => {
    await cluster?.stop();
    if (folder) rmSync(folder, { recursive: true, maxRetries: 5 });
  });

  test("the report is that of one process, to the byte", async () => {
    const out = join(folder, "calm.json");
    const driver = cluster.submit([...job, "--out", out]);
    expect(await driver.closed, driver.stdout + driver.stderr).toEqual([0, null]);
    expect(readFileSync(out, "utf8")).toBe(expected);
    expect(readFileSync(join(folder, "report.html"), "utf8")).toBe(readFileSync(join(folder, "expected.html"), "utf8"));
    expect(driver.stdout.match(/spangate: links wrote/g)?.length).toBeGreaterThan(1);
    for (const worker of cluster.workers) expect(worker.stderr).toContain("Asked to launch executor");
  });

  test("and still is when a worker dies with the records that it holds", async () => {
    const out = join(folder, "killed.json");
    const driver = cluster.submit([...job, "--out", out]);
    await driver.logged(/spangate: traces wrote/);
    cluster.workers[0]?.kill();
    expect(await driver.closed, driver.stdout + driver.stderr).toEqual([0, null]);
    expect(driver.stderr).toContain("Lost executor");
    expect(readFileSync(out, "utf8")).toBe(expected);
  });
});
