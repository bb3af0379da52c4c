import { decodeJson, type Json } from "../../../core/src/index.js";
import { contentNameOf, type LogRecord, toLogRecord } from "../logs/log-record.js";
import type { Span } from "../spans/span.js";
import { readAnyTime } from "../spans/times.js";
import { bareMessages } from "./bare-messages.js";
import { type Fields, fieldsOf } from "./fields.js";
import { type Format, type JsonObject, objectOf, type ReadContext } from "./format.js";
import { readLooseAttributes } from "./loose-attributes.js";
import { messageRecords } from "./message-records.js";
import { readValue } from "./otlp-attributes.js";
import { ONLY_OTHER_LOGS, readOrSkip } from "./otlp-logs.js";
import { readIds } from "./span-fields.js";

/** Fields that OpenTelemetry's log records have, and that no span or logged request has. */
const RECORD_KEY = /^(?:(?:observed_?)?time_?unix_?nano|observed_?timestamp|severity_?(?:number|text))$/i;

/** One object for each log record, as the console exporters print them and as CloudWatch and ClickHouse keep them. */
export const flatLogs: Format = {
  name: "log records",
  amongLogs: true,
  matches(object) {
    // An application may log its messages, or a whole request, in a record of its own making.
    if (Object.keys(object).some((key) => RECORD_KEY.test(key)))
      return !messageRecords.matches(object) && !bareMessages.matches(object);
    if (object.body === undefined) return false;
    const field = fieldsOf(object);
    return field("spanid") !== undefined && field("name") === undefined && nameOf(field) !== undefined;
  },
  read(object, context) {
    context.holds?.(ONLY_OTHER_LOGS);
    return readFlatRecord(object, context);
  },
};

/** Nothing, if it has no GenAI content. `span` is the one that lists it, in a dump that has already joined them. */
export function readFlatRecord(object: JsonObject, context: ReadContext, span?: Span): LogRecord[] {
  const field = fieldsOf(object);
  const name = nameOf(field);
  if (name === undefined) return [];
  const timeAt = (...names: string[]): bigint => readAnyTime(field(...names) ?? 0) ?? 0n;
  const resource = field("resource", "resourceattributes");
  return readOrSkip(context, () =>
    toLogRecord({
      ...readIds(span?.traceId ?? field("traceid"), span?.spanId ?? field("spanid")),
      name,
      time: timeAt("timeunixnano", "timestamp"),
      observedTime: timeAt("observedtimeunixnano", "observedtimestamp"),
      attributes: readLooseAttributes(field("attributes", "logattributes")),
      body: bodyOf(field),
      resource: span?.resource ?? readLooseAttributes(objectOf(resource).attributes ?? resource),
      file: context.file,
    }),
  );
}

function nameOf(field: Fields): string | undefined {
  const attributes = readLooseAttributes(field("attributes", "logattributes"));
  const body = bodyOf(field);
  return contentNameOf(
    field("eventname", "name"),
    (key) => attributes[key],
    (...path) => path.reduce((value: Json | undefined, key) => objectOf(value)[key], body) !== undefined,
  );
}

/** A store may keep the body as JSON text, or as OTLP's typed value. */
function bodyOf(field: Fields): Json | undefined {
  const body = field("body");
  if (typeof body === "string") return body.startsWith("{") ? (decodeJson(body) ?? body) : body;
  const { kvlistValue, stringValue } = objectOf(body);
  return kvlistValue || stringValue ? readValue(body, 0) : body;
}
