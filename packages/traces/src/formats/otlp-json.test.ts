import { expect, test } from "vitest";
import { parseJsonExactly } from "../../../core/src/index.js";
import type { Span } from "../spans/span.js";
import type { JsonObject } from "./format.js";
import { otlpJson } from "./otlp-json.js";

const traceId = "5b8efff798038103d269b633813fc60c";
const spanId = "eee19b7ec3c1b174";

function read(request: object | string) {
  const skipped: string[] = [];
  const object = parseJsonExactly(typeof request === "string" ? request : JSON.stringify(request)) as JsonObject;
  expect(otlpJson.matches(object)).toBe(true);
  return { spans: otlpJson.read(object, { file: "a.json", skip: (cause) => skipped.push(cause) }) as Span[], skipped };
}

const request = (...spans: object[]) => ({ resourceSpans: [{ scopeSpans: [{ spans }] }] });
const text = (key: string, stringValue: string) => ({ key, value: { stringValue } });

test("a span is read with its resource, scope, events and links", () => {
  const span = {
    traceId,
    spanId,
    parentSpanId: "",
    name: "execute_tool send",
    startTimeUnixNano: "1700000000000000001",
    endTimeUnixNano: { low: -1, high: 1 },
    status: { code: "STATUS_CODE_ERROR", message: "no" },
    droppedAttributesCount: 2,
    events: [{ name: "e", timeUnixNano: 5 }],
    links: [{ traceId, spanId, attributes: [text("k", "v")] }, { spanId: "0000000000000000" }],
  };
  const resource = { attributes: [text("service.name", "mail")] };
  const instrumentationLibrarySpans = [{ instrumentationLibrary: { name: "old" }, spans: [span] }];
  expect(read({ resourceSpans: [{ resource, instrumentationLibrarySpans }] }).spans).toEqual([
    {
      traceId,
      spanId,
      parentSpanId: undefined,
      name: "execute_tool send",
      start: 1700000000000000001n,
      end: 0x1ffffffffn,
      failed: true,
      statusMessage: "no",
      attributes: {},
      droppedAttributes: 2,
      events: [{ name: "e", time: 5n, attributes: {} }],
      links: [{ traceId, spanId, attributes: { k: "v" } }],
      resource: { "service.name": "mail" },
      scope: "old",
      file: "a.json",
    },
  ]);
});

test.each<[string, (hex: string) => string]>([
  ["upper-case hex", (hex) => `"${hex.toUpperCase()}"`],
  ["0x hex", (hex) => `"0x${hex}"`],
  ["base64", (hex) => `"${Buffer.from(hex, "hex").toString("base64")}"`],
  ["base64url", (hex) => `"${Buffer.from(hex, "hex").toString("base64url")}"`],
  ["bare integers", (hex) => String(BigInt(`0x${hex}`))],
  ["signed integers", (hex) => String(BigInt.asIntN(hex.length * 4, BigInt(`0x${hex}`)))],
])("ids as %s, with snake-case keys and a bare time", (_, spell) => {
  const span = `{"trace_id":${spell(traceId)},"span_id":${spell(spanId)},"start_time_unix_nano":1700000000000000001}`;
  expect(read(`{"resource_spans":[{"scope_spans":[{"spans":[${span}]}]}]}`).spans).toMatchObject([
    { traceId, spanId, start: 1700000000000000001n },
  ]);
});

test("attribute values keep their types", () => {
  const values: [object, unknown][] = [
    [{ intValue: "7" }, 7],
    [{ intValue: 0 }, 0],
    [{ intValue: "9007199254740993" }, "9007199254740993"],
    [{ doubleValue: "NaN" }, "NaN"],
    [{ boolValue: false }, false],
    [{ stringValue: "" }, ""],
    [{}, null],
    [{ arrayValue: {} }, []],
    [{ arrayValue: { values: [{ doubleValue: 1.5 }] } }, [1.5]],
    [{ kvlistValue: { values: [text("__proto__", "v")] } }, JSON.parse('{"__proto__":"v"}')],
  ];
  const attributes = values.map(([value], index) => ({ key: `k${index}`, value }));
  const [span] = read(request({ traceId, spanId, attributes })).spans;
  expect(Object.values(span?.attributes ?? {})).toEqual(values.map(([, expected]) => expected));
});

test("a bad span is left out with its cause, and the others are read", () => {
  const { spans, skipped } = read(
    request({ traceId }, { traceId, spanId, endTimeUnixNano: "soon" }, { traceId, spanId }),
  );
  expect(spans).toHaveLength(1);
  expect(skipped).toEqual([expect.stringContaining("`spanId`"), expect.stringContaining("`endTimeUnixNano`")]);
  expect(() => read({ resourceSpans: "none" })).toThrow("`resourceSpans` is not a list");
});
