import type { Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS } from "../spans/ids.js";
import type { Attributes, Span } from "../spans/span.js";
import { decimalsOf, readAnyTime, readCount } from "../spans/times.js";
import { type Fields, fieldsOf } from "./fields.js";
import { readFlatRecord } from "./flat-logs.js";
import { type Format, FormatError, isObject, type JsonObject, objectsIn, textOrUndefined } from "./format.js";
import { readLooseAttributes } from "./loose-attributes.js";
import { messageRecords } from "./message-records.js";
import { isErrorCode, readIds, readLink, readSpans } from "./span-fields.js";

const START = ["starttimeunixnano", "starttime", "starttimens", "starttimestamp", "startedat", "start"];
const END = ["endtimeunixnano", "endtime", "endtimens", "endtimestamp", "endedat", "end"];
/** Fields that hold a duration, each with the power of ten that turns its unit into nanoseconds. */
const DURATIONS = { durationnano: 0, durationnanos: 0, durationns: 0, durationus: 3, durationms: 6 };

/** One object for each span, as the SDKs' console exporters and most hand-written exporters print them. */
export const flatSpans: Format = {
  name: "span objects",
  amongLogs: true,
  matches(object) {
    const field = fieldsOf(object);
    if (Array.isArray(object.spans) || idsOf(field).every((id) => id === undefined)) return false;
    // A logged request may name its trace and have a start time too.
    const hasSpanId = idsOf(field)[1] !== undefined || (field("id") !== undefined && field("attributes") !== undefined);
    if (!hasSpanId && messageRecords.matches(object)) return false;
    if (field(...START) !== undefined) return true;
    // A log record has the ids of a span and a timestamp too, but no length.
    if (field("timestamp") !== undefined) return field("duration", ...Object.keys(DURATIONS)) !== undefined;
    return field("name") !== undefined && field("attributes") !== undefined;
  },
  read: (object, context) =>
    readSpans([object], context, (span) => readSpan(span, context.file)).flatMap((span) => [
      span,
      ...eventsOf(fieldsOf(object)).flatMap((event) => (isRecord(event) ? readFlatRecord(event, context, span) : [])),
    ]),
};

function readSpan(span: JsonObject, file: string): Span {
  const field = fieldsOf(span);
  const [traceId, spanId] = idsOf(field);
  const parent = field("parentspanid", "parentid", "parent", "parentspancontext");
  const status = field("status");
  const scope = field("scope", "instrumentationscope", "instrumentationlibrary", "scopename");
  const began = field(...START, "timestamp");
  const start = timeOf(began, "start");
  return {
    ...readIds(traceId, spanId ?? field("id")),
    parentSpanId: readId(isObject(parent) ? idsOf(fieldsOf(parent))[1] : parent, SPAN_ID_DIGITS),
    name: textOrUndefined(field("name", "spanname", "operationname")) ?? "",
    start,
    end: field(...END) === undefined ? start + durationOf(field, began) : timeOf(field(...END), "end"),
    failed: isErrorCode(isObject(status) ? fieldsOf(status)("code", "statuscode") : (field("statuscode") ?? status)),
    statusMessage: textOrUndefined(fieldsOf(status)("message", "description") ?? field("statusmessage")),
    attributes: { ...attributeColumns(span), ...readLooseAttributes(field("attributes", "spanattributes", "tags")) },
    droppedAttributes: Number(field("droppedattributescount", "droppedattributes")) || 0,
    events: eventsOf(field)
      .filter((event) => !isRecord(event))
      .map(fieldsOf)
      .map((event) => ({
        name: textOrUndefined(event("name", "eventname")) ?? "",
        time: readAnyTime(event("timeunixnano", "timestamp", "time") ?? null) ?? start,
        attributes: readLooseAttributes(event("attributes")),
      })),
    links: objectsIn(field("links", "spanlinks"), "links")
      .map(fieldsOf)
      .flatMap((link) => readLink(...idsOf(link), readLooseAttributes(link("attributes")))),
    resource: resourceOf(field),
    scope: textOrUndefined(isObject(scope) ? fieldsOf(scope)("name") : scope),
    file,
  };
}

function eventsOf(field: Fields): readonly JsonObject[] {
  return objectsIn(field("events", "spanevents"), "events");
}

/** Some dumps list a span's log records among its events. */
function isRecord({ body }: JsonObject): boolean {
  return isObject(body);
}

function idsOf(field: Fields): [trace: Json | undefined, span: Json | undefined] {
  const context = fieldsOf(field("context", "spancontext"));
  return [
    context("traceid") ?? field("traceid", "contexttraceid"),
    context("spanid") ?? field("spanid", "contextspanid"),
  ];
}

function timeOf(time: Json | undefined, name: string): bigint {
  const nanos = readAnyTime(time ?? 0);
  if (nanos === undefined) throw new FormatError(`its ${name} time is not ISO text or a count since 1970`);
  return nanos;
}

/** A bare `duration` is in the unit of the start time. A span that hasn't ended has none. */
function durationOf(field: Fields, start: Json | undefined): bigint {
  for (const [name, decimals] of Object.entries({ ...DURATIONS, duration: decimalsOf(start ?? null) })) {
    const duration = field(name);
    if (duration !== undefined)
      return (Array.isArray(duration) ? readAnyTime(duration) : readCount(duration, decimals)) ?? 0n;
  }
  return 0n;
}

/** A data frame has a column for each attribute, and null where a span lacks it. */
function attributeColumns(span: JsonObject): Attributes {
  const prefix = "attributes.";
  return Object.fromEntries(
    Object.entries(span)
      .filter(([key, value]) => key.startsWith(prefix) && value !== null)
      .map(([key, value]) => [key.slice(prefix.length), value]),
  );
}

function resourceOf(field: Fields): Attributes {
  const resource = field("resource", "resourceattributes");
  const service = textOrUndefined(field("servicename") ?? fieldsOf(field("localendpoint"))("servicename"));
  return {
    ...(service && { "service.name": service }),
    ...readLooseAttributes(fieldsOf(resource)("attributes", "rawattributes") ?? resource),
  };
}
