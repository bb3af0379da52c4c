import { expect, test } from "vitest";
import { spansIn } from "../../../../test/support/spans-in.js";

const messages = [{ role: "user", content: "Hi" }];
const run = { id: "r", trace_id: "t", name: "llm", run_type: "llm", start_time: "2026-03-01T09:00:00" };

test.each<[string | object, string]>([
  [[{ ...run, inputs: { messages }, outputs: {} }], "a LangSmith run export"],
  [{ runs: [{ ...run, inputs: {} }] }, "a LangSmith run export"],
  [{ log: { version: "1.2", entries: [] } }, "a HAR file"],
  [{ traces: [{ trace_id: "tr-1", trace_location: {} }] }, "an MLflow trace without its spans"],
  [
    { data: [{ id: "s", traceId: "t", timestamp: "2026-03-01", dataType: "NUMERIC", source: "API" }] },
    "Langfuse scores",
  ],
  [[{ traceId: "a", id: "b", name: "get", timestamp: 1, duration: 1, binaryAnnotations: [] }], "Zipkin v1"],
  [{ Traces: [{ Id: "1-5f-a", Segments: [] }] }, "X-Ray"],
  [
    { object: "trace.span", id: "span_1", trace_id: "trace_1", started_at: "2026-03-01T09:00Z", span_data: {} },
    "OpenAI Agents",
  ],
  [{ status: "success", data: { resultType: "vector", result: [{ metric: {}, value: [1, "1"] }] } }, "Prometheus"],
  [{ version: 1, tools: { send: {} } }, "a spangate policy"],
  ["version: 1\ntools:\n  send: {}\n", "a spangate policy"],
  ["<!DOCTYPE html><title>Sign in</title>", "a web page"],
  ["time,service,latency\n1,a,2\n", "a CSV table"],
  ["March\n\nid,type,startTime\n", "other lines above its header"],
  ["# HELP up Up\nup 1\n", "Prometheus metrics"],
  ["2026-03-01 info ResourceSpans #0\n", "debug exporter"],
  ["SQLite format 3\0", "an SQLite database"],
])("a refusal says what the file seems to be: %#", async (file, kind) => {
  const read = await spansIn(typeof file === "string" ? file : JSON.stringify(file));
  expect(read).toEqual({ spans: [], warnings: [expect.stringContaining(kind)] });
});

test("a guess from the file's start isn't said when spans follow", async () => {
  const span = { trace_id: "a", span_id: "b", name: "send", start_time: 1, attributes: {} };
  const { spans, warnings } = await spansIn(`starting, please wait, thanks\n${JSON.stringify(span)}`);
  expect(spans).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining("1 line of other output")]);
});
