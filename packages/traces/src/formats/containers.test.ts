import { ProtobufTraceSerializer } from "@opentelemetry/otlp-transformer";
import { expect, test } from "vitest";
import { BasicTracerProvider, InMemorySpanExporter, SimpleSpanProcessor } from "../../../../test/support/sdk.js";
import { spansIn } from "../../../../test/support/spans-in.js";
import { fromReadableSpan } from "../spans/from-readable-span.js";

const [TRACE, SPAN, PARENT, LINKED] = ["f0".repeat(16), "e1".repeat(8), "d2".repeat(8), "c3".repeat(8)] as const;
const ISO = "2026-03-01T00:00:00.123456Z";
const MICROS = Date.parse("2026-03-01T00:00Z") * 1000 + 123_456;
const NANOS = BigInt(MICROS) * 1000n;
const EXPECTED = {
  traceId: TRACE,
  spanId: SPAN,
  parentSpanId: PARENT,
  name: "send",
  start: NANOS,
  end: NANOS + 2000n,
  failed: true,
  statusMessage: "no",
  attributes: { "a.b": "c" },
  events: [{ name: "e", time: NANOS, attributes: { k: "v" } }],
  links: [{ traceId: TRACE, spanId: LINKED }],
  resource: { "service.name": "mail" },
};

const tags = (values: object) => Object.entries(values).map(([key, value]) => ({ key, type: "string", value }));
const typed = (key: string, stringValue: string) => [{ key, value: { stringValue } }];
const base64 = (hex: string) => Buffer.from(hex, "hex").toString("base64");

const jaeger = {
  traceID: TRACE,
  spanID: SPAN,
  operationName: "send",
  references: [
    { refType: "FOLLOWS_FROM", traceID: TRACE, spanID: LINKED },
    { refType: "CHILD_OF", traceID: TRACE, spanID: PARENT },
  ],
  startTime: MICROS,
  duration: 2,
  tags: tags({ "a.b": "c", "otel.status_code": "ERROR", "otel.status_description": "no" }),
  logs: [{ timestamp: MICROS, fields: tags({ event: "e", k: "v" }) }],
};
const otlp = {
  resource: { attributes: typed("service.name", "mail") },
  scopeSpans: [
    {
      spans: [
        {
          traceId: base64(TRACE),
          spanId: base64(SPAN),
          parentSpanId: base64(PARENT),
          name: "send",
          startTimeUnixNano: `${NANOS}`,
          endTimeUnixNano: "2026-03-01T01:00:00.123458+01:00",
          status: { code: "STATUS_CODE_ERROR", message: "no" },
          attributes: typed("a.b", "c"),
          events: [{ name: "e", timeUnixNano: `${NANOS}`, attributes: typed("k", "v") }],
          links: [{ traceId: TRACE, spanId: LINKED }],
        },
      ],
    },
  ],
};
const python = {
  name: "send",
  context: { trace_id: `0x${TRACE}`, span_id: `0x${SPAN}` },
  parent_id: `0x${PARENT}`,
  start_time: ISO,
  end_time: "2026-03-01T00:00:00.123458Z",
  status: { status_code: "ERROR", description: "no" },
  attributes: { "a.b": "c" },
  events: [{ name: "e", timestamp: ISO, attributes: { k: "v" } }],
  links: [{ context: { trace_id: `0x${TRACE}`, span_id: `0x${LINKED}` } }],
  resource: { attributes: { "service.name": "mail" } },
};
const flat = {
  traceId: TRACE,
  id: SPAN,
  parentSpanContext: { spanId: PARENT },
  name: "send",
  timestamp: MICROS,
  duration: 2,
  status: { code: 2, message: "no" },
  attributes: '{"a":{"b":"c"}}',
  events: [{ name: "e", time: [Math.floor(MICROS / 1e6), 123_456_000], attributes: { k: { stringValue: "v" } } }],
  links: [{ trace_id: TRACE, span_id: LINKED }],
  service_name: "mail",
};
const columns = {
  Timestamp: "2026-03-01 00:00:00.123456000",
  TraceId: TRACE,
  SpanId: SPAN,
  ParentSpanId: PARENT,
  SpanName: "send",
  ServiceName: "mail",
  SpanAttributes: { "a.b": "c" },
  Duration: "2000",
  StatusCode: "Error",
  StatusMessage: "no",
};
const row = {
  ...columns,
  "Events.Timestamp": [columns.Timestamp],
  "Events.Name": ["e"],
  "Events.Attributes": [{ k: "v" }],
  "Links.TraceId": [TRACE],
  "Links.SpanId": [LINKED],
};
const meta = Object.keys(row).map((name) => ({ name }));

test.each<[string, unknown]>([
  ["Jaeger", { data: [{ spans: [{ ...jaeger, processID: "p" }], processes: { p: { serviceName: "mail" } } }] }],
  ["a Jaeger span with its process", { ...jaeger, process: { serviceName: "mail" } }],
  ["Jaeger's api/v3", { result: { resourceSpans: [otlp] } }],
  ["Tempo", { batches: [otlp] }],
  ["Tempo's api/v2", { trace: { resourceSpans: [otlp] } }],
  ["a Python dump", [python]],
  ["a wrapped flat span", { session_id: "s", spans: [flat] }],
  ["a ClickHouse row", row],
  ["ClickHouse's JSON", { meta, data: [row], rows: 1 }],
  ["ClickHouse's JSONCompact", { meta, data: [Object.values(row)] }],
  [
    "unflattened ClickHouse columns",
    {
      ...columns,
      Events: [{ Timestamp: ISO, Name: "e", Attributes: { k: "v" } }],
      Links: [{ TraceId: TRACE, SpanId: LINKED }],
    },
  ],
])("%s gives the same span", async (_, stored) => {
  expect(await spansIn(JSON.stringify(stored))).toMatchObject({ spans: [EXPECTED], warnings: [] });
});

test.each([`${NANOS}`, `${MICROS}`, `${MICROS / 1e3}`, `${MICROS / 1e6}`, '"2026-02-28 19:00:00.123456-0500"'])(
  "the time %s and bare integer ids lose no digit",
  async (time) => {
    const text = `{"trace_id":${BigInt(`0x${TRACE}`)},"span_id":${BigInt(`0x${SPAN}`)},"start_time":${time}}`;
    expect((await spansIn(text)).spans).toMatchObject([{ traceId: TRACE, spanId: SPAN, start: NANOS }]);
  },
);

test("spans take the trace and session of their wrapper, and may hold their children", async () => {
  const span = { span_id: SPAN, start_time: ISO, attributes: {}, children: [python] };
  const { spans } = await spansIn(JSON.stringify({ trace_id: TRACE, session_id: "s", start_time: ISO, spans: [span] }));
  expect(spans).toMatchObject([{ traceId: TRACE, attributes: { "session.id": "s" } }, EXPECTED]);
});

test("a bad span costs only itself", async () => {
  const { spans, warnings } = await spansIn(
    JSON.stringify({ spans: [{ ...python, start_time: "2026-02-30T00:00Z" }, python] }),
  );
  expect(spans).toHaveLength(1);
  expect(warnings).toEqual([expect.stringContaining("its start time is not")]);
});

test("console output is read through log lines, unfinished lines and NaN", async () => {
  const dump = JSON.stringify({ ...python, attributes: { n: 0, text: 'a "NaN' } }, null, 4).replace(": 0", ": NaN");
  const { spans, warnings } = await spansIn(`INFO start\n${dump}\n[warn] slow\nThinking...${dump}\nbye\n`);
  expect(spans.map(({ attributes }) => attributes)).toEqual(Array(2).fill({ n: "NaN", text: 'a "NaN' }));
  expect(warnings).toEqual(["f: passed over 4 lines of other output between the spans"]);
});

test("a log record with a span's ids is not a span", async () => {
  const record = { name: "app", trace_id: TRACE, span_id: SPAN, timestamp: ISO, attributes: {}, body: "hi" };
  expect((await spansIn(JSON.stringify(record))).spans).toEqual([]);
});

function exported() {
  const exporter = new InMemorySpanExporter();
  const tracer = new BasicTracerProvider({ spanProcessors: [new SimpleSpanProcessor(exporter)] }).getTracer("scope");
  const attributes = { text: "é".repeat(300), empty: "", zero: 0, no: false, less: -3, half: 0.5, list: ["a"] };
  const links = [{ context: { traceId: TRACE, spanId: LINKED, traceFlags: 1 }, attributes: { k: "v" } }];
  tracer.startSpan("send", { attributes, links }).addEvent("e", { k: 1 }).setStatus({ code: 2, message: "no" }).end();
  const spans = exporter.getFinishedSpans();
  const body = Buffer.from(ProtobufTraceSerializer.serializeRequest(spans) ?? []);
  return { body, spans: spans.map((span) => fromReadableSpan(span, "f")) };
}

function prefixed(body: Buffer): Buffer {
  const length = Buffer.alloc(4);
  length.writeUInt32BE(body.length);
  return Buffer.concat([length, body]);
}

test.each([
  ["request bodies", (body: Buffer) => body],
  ["the Collector's file", prefixed],
])("protobuf as %s is read in any chunks, up to a cut", async (_, frame) => {
  const { body, spans } = exported();
  const two = Buffer.concat([frame(body), frame(body)]);
  for (const chunk of [1, 7, 10_000])
    expect(await spansIn(two, chunk)).toEqual({ spans: [...spans, ...spans], warnings: [] });
  expect(await spansIn(two.subarray(0, -5))).toEqual({ spans, warnings: [expect.stringContaining("is cut off")] });
});

const field = (tag: number, bytes: Buffer) => Buffer.concat([Buffer.from([tag, bytes.length]), bytes]);
const request = (record: Buffer) => field(0x0a, field(0x12, field(0x12, record)));

test.each<[Buffer | string, string]>([
  ['{"resourceLogs":[]}', "it holds OpenTelemetry logs"],
  ['{"resourceMetrics":[]}', "OTLP metrics, not traces"],
  [request(Buffer.from("090102030405060708", "hex")), "it holds OpenTelemetry logs"],
  [request(field(0x0a, Buffer.from("http.server.time"))), "OTLP metrics, not traces"],
  [request(Buffer.from("0a7f01", "hex")), "not valid OTLP protobuf"],
  [Buffer.from("28b52ffd0000", "hex"), "zstd"],
  [Buffer.from("fd377a585a000004", "hex"), "xz; unpack it first"],
  ['{"traces":[{"traceID":"a","rootServiceName":"s"}]}', "Tempo search result"],
  ['{"data":null,"errors":[{"msg":"trace not found"}]}', "trace not found"],
])("what holds no spans is named: %#", async (data, cause) => {
  expect(await spansIn(data)).toEqual({ spans: [], warnings: [expect.stringContaining(cause)] });
});
