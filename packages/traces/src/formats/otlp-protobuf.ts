import protobuf from "protobufjs";
import type { Json } from "../../../core/src/index.js";
import { FormatError } from "./format.js";

/** The fields of opentelemetry-proto that spans and log records need. `Outline` stops where traces, logs and metrics differ. */
const SCHEMA = `
syntax = "proto3";
message Request { repeated ResourceSpans resource_spans = 1; }
message ResourceSpans {
  Resource resource = 1; repeated ScopeSpans scope_spans = 2; repeated ScopeSpans instrumentation_library_spans = 1000;
}
message Resource { repeated KeyValue attributes = 1; }
message ScopeSpans { Scope scope = 1; repeated Span spans = 2; }
message Scope { string name = 1; }
message Span {
  bytes trace_id = 1; bytes span_id = 2; bytes parent_span_id = 4; string name = 5;
  fixed64 start_time_unix_nano = 7; fixed64 end_time_unix_nano = 8;
  repeated KeyValue attributes = 9; uint32 dropped_attributes_count = 10;
  repeated Event events = 11; repeated Link links = 13; Status status = 15;
}
message Event { fixed64 time_unix_nano = 1; string name = 2; repeated KeyValue attributes = 3; }
message Link { bytes trace_id = 1; bytes span_id = 2; repeated KeyValue attributes = 4; }
message Status { string message = 2; int32 code = 3; }
message LogsRequest { repeated ResourceLogs resource_logs = 1; }
message ResourceLogs { Resource resource = 1; repeated ScopeLogs scope_logs = 2; }
message ScopeLogs { Scope scope = 1; repeated LogRecord log_records = 2; }
message LogRecord {
  fixed64 time_unix_nano = 1; AnyValue body = 5; repeated KeyValue attributes = 6;
  bytes trace_id = 9; bytes span_id = 10; fixed64 observed_time_unix_nano = 11; string event_name = 12;
}
message KeyValue { string key = 1; AnyValue value = 2; }
message AnyValue {
  oneof value {
    string string_value = 1; bool bool_value = 2; int64 int_value = 3; double double_value = 4;
    ArrayValue array_value = 5; KeyValueList kvlist_value = 6; bytes bytes_value = 7;
  }
}
message ArrayValue { repeated AnyValue values = 1; }
message KeyValueList { repeated KeyValue values = 1; }
message Outline { repeated ResourceOutline resources = 1; }
message ResourceOutline { repeated ScopeOutline scopes = 2; }
message ScopeOutline { repeated bytes records = 2; }`;

/** The tags of a log record's time, severity, span id, observed time and event name, none of which a span has. */
const LOG_TAGS: readonly number[] = [0x09, 0x10, 0x52, 0x59, 0x62];
const AS_JSON = { longs: String, bytes: String, json: true };

let root: protobuf.Namespace | undefined;

function typeNamed(name: string): protobuf.Type {
  root ??= protobuf.parse(SCHEMA).root.resolveAll();
  return root.lookupType(name);
}

/** The protobuf type of an export request, as far as it is decoded. */
export function otlpRequestType(): protobuf.Type {
  return typeNamed("Request");
}

/**
 * An OTLP export request in protobuf, as the OTLP/JSON object that `ObjectReader` reads. A request of logs or metrics
 * comes back empty under its own key.
 *
 * @throws FormatError when the bytes aren't such a request.
 */
export function decodeOtlpProtobuf(bytes: Uint8Array): Json {
  return decode(bytes, otlpRequestType(), "resourceSpans");
}

/** The protobuf type of an export request of logs, as far as it is decoded. */
export function otlpLogsRequestType(): protobuf.Type {
  return typeNamed("LogsRequest");
}

/**
 * The same for a request of logs. One of traces or metrics comes back empty under its own key.
 *
 * @throws FormatError when the bytes aren't such a request.
 */
export function decodeOtlpLogsProtobuf(bytes: Uint8Array): Json {
  return decode(bytes, otlpLogsRequestType(), "resourceLogs");
}

function decode(bytes: Uint8Array, request: protobuf.Type, wanted: Signal): Json {
  try {
    const signal = signalOf(typeNamed("Outline").decode(bytes) as Outline) ?? wanted;
    return { [signal]: [], ...(signal === wanted && request.toObject(request.decode(bytes), AS_JSON)) };
  } catch (error) {
    throw new FormatError(`not valid OTLP protobuf: ${(error as Error).message}`);
  }
}

type Signal = "resourceSpans" | "resourceLogs" | "resourceMetrics";

interface Outline {
  readonly resources?: readonly { readonly scopes: readonly { readonly records: readonly Uint8Array[] }[] }[];
}

/** Undefined if the first record doesn't show it. */
function signalOf({ resources = [] }: Outline): Signal | undefined {
  const [record] = resources.flatMap(({ scopes }) => scopes.flatMap(({ records }) => records.slice(0, 1)));
  if (!record) return undefined;
  const [tag, length = 0] = record;
  if (tag !== 0x0a) return hasLogField(record) ? "resourceLogs" : undefined;
  // A metric starts with its name, and a span with 16 bytes of trace id and 8 of span id.
  if (length === 16 && record[18] === 0x12 && record[19] === 8) return "resourceSpans";
  return /^[a-z][\w./-]*$/i.test(Buffer.from(record.subarray(2, 2 + length)).toString())
    ? "resourceMetrics"
    : undefined;
}

function hasLogField(record: Uint8Array): boolean {
  const reader = protobuf.Reader.create(record);
  while (reader.pos < reader.len) {
    const tag = reader.uint32();
    if (LOG_TAGS.includes(tag)) return true;
    reader.skipType(tag & 7);
  }
  return false;
}
