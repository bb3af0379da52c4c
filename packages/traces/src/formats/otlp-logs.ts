import type { Json } from "../../../core/src/index.js";
import { CHOICE_EVENT, contentNameOf, type LogRecord, toLogRecord } from "../logs/log-record.js";
import type { Span } from "../spans/span.js";
import {
  type Format,
  FormatError,
  isObject,
  type JsonObject,
  objectOf,
  objectsIn,
  type ReadContext,
} from "./format.js";
import { readAttributes, readValue } from "./otlp-attributes.js";
import { readTime } from "./otlp-json.js";
import { readIds } from "./span-fields.js";

export const ONLY_OTHER_LOGS =
  "it holds OpenTelemetry logs, and no record with GenAI content; give the traces, with the logs of the GenAI instrumentation";

/** An OTLP export request of logs. Only the records with GenAI content are read. */
export const otlpLogs: Format = {
  name: "OTLP logs",
  matches: (request) => "resourceLogs" in request || "resource_logs" in request,
  read(request, context) {
    context.holds?.(ONLY_OTHER_LOGS);
    return readOtlpLogs(request, context).records;
  },
};

export interface ReadLogs {
  readonly records: readonly LogRecord[];
  /** The request with only those records, so that what else an application logs need not be stored. */
  readonly request: Json;
}

/** @throws FormatError when the request as a whole can't be used. */
export function readOtlpLogs(request: JsonObject, context: ReadContext): ReadLogs {
  const records: LogRecord[] = [];
  const resourceLogs: Json[] = [];
  for (const batch of objectsIn(request.resourceLogs ?? request.resource_logs, "resourceLogs")) {
    let resource: Span["resource"] | undefined;
    const scopeLogs: Json[] = [];
    for (const group of objectsIn(batch.scopeLogs ?? batch.scope_logs, "scopeLogs")) {
      const logRecords: Json[] = [];
      for (const record of objectsIn(group.logRecords ?? group.log_records, "logRecords")) {
        const name = nameOf(record);
        if (name === undefined) continue;
        resource ??= readAttributes(objectOf(batch.resource).attributes);
        const shared = { name, resource, file: context.file };
        for (const read of readOrSkip(context, () => readRecord(record, shared))) {
          records.push(read);
          logRecords.push(record as Json);
        }
      }
      if (logRecords.length > 0) scopeLogs.push({ scope: group.scope ?? {}, logRecords });
    }
    if (scopeLogs.length > 0) resourceLogs.push({ resource: batch.resource ?? {}, scopeLogs });
  }
  return { records: withTwinsApart(records), request: { resourceLogs } };
}

/** A bad record is reported and left out, and the others are kept. */
export function readOrSkip({ skip }: ReadContext, read: () => LogRecord): LogRecord[] {
  try {
    return [read()];
  } catch (error) {
    if (!(error instanceof FormatError)) throw error;
    skip(`a GenAI log record was left out: ${error.message}`);
    return [];
  }
}

function nameOf(record: JsonObject): string | undefined {
  const inside = (value: Json | undefined, key: string): Json | undefined => {
    const { kvlistValue, kvlist_value: mapping = kvlistValue } = objectOf(value);
    return valueIn(objectOf(mapping).values, key);
  };
  return contentNameOf(
    record.eventName ?? record.event_name,
    (key) => {
      const value = valueIn(record.attributes, key);
      return isObject(value) ? (value.stringValue ?? value.string_value) : value;
    },
    (...path) => path.reduce(inside, record.body) !== undefined,
  );
}

function valueIn(list: Json | undefined, key: string): Json | undefined {
  return Array.isArray(list) ? objectOf(list.find((each) => isObject(each) && each.key === key)).value : undefined;
}

function readRecord(record: JsonObject, shared: Pick<Span, "name" | "resource" | "file">): LogRecord {
  return toLogRecord({
    ...shared,
    ...readIds(record.traceId ?? record.trace_id, record.spanId ?? record.span_id),
    time: readTime(record.timeUnixNano ?? record.time_unix_nano, "timeUnixNano"),
    observedTime: readTime(record.observedTimeUnixNano ?? record.observed_time_unix_nano, "observedTimeUnixNano"),
    attributes: readAttributes(record.attributes),
    body: readValue(record.body, 0),
  });
}

/**
 * A prompt may say "Yes" twice, and a coarse clock gives both records one time. Within a request the second is numbered,
 * so that it isn't taken for a repeat. A record with a call's id is never said twice, nor is any after the span's answer.
 */
function withTwinsApart(records: readonly LogRecord[]): LogRecord[] {
  const copies = new Map<string, number>();
  const answered = new Set<string>();
  return records.map((record) => {
    const { name, spanId, parentSpanId, attributes } = record;
    if (name === CHOICE_EVENT) answered.add(parentSpanId);
    if (answered.has(parentSpanId) || attributes.id || attributes.tool_calls) return record;
    const before = copies.get(spanId) ?? 0;
    copies.set(spanId, before + 1);
    return before === 0 ? record : { ...record, spanId: `${spanId}-${before}` };
  });
}
