import { decodeJson, type Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import { readAnyTime, readCount } from "../spans/times.js";
import { type Format, FormatError, isObject, type JsonObject, textOrUndefined } from "./format.js";
import { readLooseAttributes } from "./loose-attributes.js";
import { isErrorCode, readIds, readLink, readSpans } from "./span-fields.js";

/** A row of `otel_traces`, the table that the Collector's ClickHouse exporter writes. */
export const clickHouse: Format = {
  name: "ClickHouse otel_traces rows",
  matches: (row) => "SpanId" in row && "SpanName" in row,
  read: (row, context) => readSpans([row], context, () => readRow(row, context.file)),
};

function readRow(row: JsonObject, file: string): Span {
  const start = readAnyTime(row.Timestamp ?? null);
  if (start === undefined) throw new FormatError("`Timestamp` is missing, or is not ISO text or a count since 1970");
  const service = textOrUndefined(row.ServiceName);
  return {
    ...readIds(row.TraceId, row.SpanId),
    parentSpanId: readId(row.ParentSpanId, SPAN_ID_DIGITS),
    name: textOrUndefined(row.SpanName) ?? "",
    start,
    end: start + (readCount(row.Duration ?? 0, 0) ?? 0n),
    failed: isErrorCode(row.StatusCode),
    statusMessage: textOrUndefined(row.StatusMessage),
    attributes: readLooseAttributes(row.SpanAttributes),
    droppedAttributes: 0,
    events: nested(row, "Events", ["Name", "Timestamp", "Attributes"]).map((event) => ({
      name: textOrUndefined(event.Name) ?? "",
      // Python clients print these times as `datetime` calls. The event is worth more than its time.
      time: readAnyTime(event.Timestamp ?? null) ?? start,
      attributes: readLooseAttributes(event.Attributes),
    })),
    links: nested(row, "Links", ["TraceId", "SpanId", "Attributes"]).flatMap((link) =>
      readLink(link.TraceId, link.SpanId, readLooseAttributes(link.Attributes)),
    ),
    resource: { ...(service && { "service.name": service }), ...readLooseAttributes(row.ResourceAttributes) },
    scope: textOrUndefined(row.ScopeName),
    file,
  };
}

/** A `Nested` column comes as an array for each field or, with `flatten_nested = 0`, as an array of objects. */
function nested(row: JsonObject, name: string, fields: readonly string[]): readonly JsonObject[] {
  if (name in row) return listOf(row[name]).filter(isObject);
  const columns = fields.map((field) =>
    listOf(row[`${name}.${field}`] ?? row[name + field] ?? row[`${name}_${field}`]),
  );
  return (columns[0] ?? []).map((_, index) =>
    Object.fromEntries(fields.map((field, column) => [field, columns[column]?.[index]])),
  );
}

function listOf(column: Json | undefined): readonly Json[] {
  const list = typeof column === "string" ? decodeJson(column) : column;
  return Array.isArray(list) ? list : [];
}
