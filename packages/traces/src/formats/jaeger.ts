import type { Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import { readCount, readIsoNanos } from "../spans/times.js";
import { type Format, FormatError, isObject, type JsonObject, objectsIn, textOrUndefined } from "./format.js";
import { isErrorCode, readIds, readLink, readSpans } from "./span-fields.js";

/** A trace as Jaeger's UI and its `/api/traces` give it, or one span that carries its own process. */
export const jaeger: Format = {
  name: "Jaeger JSON",
  matches: (object) =>
    isSpan(object) || (Array.isArray(object.spans) && ("processes" in object || object.spans.some(isSpan))),
  read(trace, context) {
    const processes = new Map(
      Object.entries(isObject(trace.processes) ? trace.processes : {}).map(([id, process]) => [
        id,
        resourceOf(process),
      ]),
    );
    return readSpans(isSpan(trace) ? [trace] : objectsIn(trace.spans, "spans"), context, (span) =>
      readSpan(span, processes.get(textOrUndefined(span.processID) ?? "") ?? resourceOf(span.process), context.file),
    );
  },
};

function isSpan(span: Json | JsonObject): boolean {
  return typeof span === "object" && span !== null && "spanID" in span && "operationName" in span;
}

function readSpan(span: JsonObject, resource: Span["resource"], file: string): Span {
  const ids = readIds(span.traceID, span.spanID);
  const references = objectsIn(span.references, "references").flatMap(({ refType, traceID, spanID }) =>
    readLink(traceID ?? span.traceID, spanID, {}).map((link) => ({ link, child: refType !== "FOLLOWS_FROM" })),
  );
  const parent = references.find(({ link, child }) => child && link.traceId === ids.traceId);
  const tags = readTags(span.tags);
  const start = readMicros(span.startTime, "startTime");
  return {
    ...ids,
    parentSpanId: parent?.link.spanId ?? readId(span.parentSpanID, SPAN_ID_DIGITS),
    name: textOrUndefined(span.operationName) ?? "",
    start,
    end: start + (readCount(span.duration ?? 0, 3) ?? 0n),
    failed: tags.error === true || tags.error === "true" || isErrorCode(tags["otel.status_code"]),
    statusMessage: textOrUndefined(tags["otel.status_description"]),
    attributes: tags,
    droppedAttributes: Number(tags["otel.dropped_attributes_count"]) || 0,
    events: objectsIn(span.logs, "logs").map((log) => {
      const { event, ...attributes } = readTags(log.fields);
      const name = textOrUndefined(event) ?? textOrUndefined(attributes.message) ?? "";
      return { name, time: readMicros(log.timestamp, "timestamp"), attributes };
    }),
    links: references.filter((reference) => reference !== parent).map(({ link }) => link),
    resource,
    scope: textOrUndefined(tags["otel.scope.name"] ?? tags["otel.library.name"]),
    file,
  };
}

function resourceOf(process: Json | undefined): Span["resource"] {
  return isObject(process) ? { ...readTags(process.tags), "service.name": textOrUndefined(process.serviceName) } : {};
}

function readTags(tags: Json | undefined): Record<string, Json> {
  return Object.fromEntries(
    objectsIn(tags, "tags").map(({ key, type, value = null }) => {
      if (typeof key !== "string") throw new FormatError("a tag has no `key`");
      // Jaeger's storage keeps every value as text.
      if (typeof value !== "string") return [key, value];
      if (type === "bool") return [key, value === "true"];
      const number = value === "" ? Number.NaN : Number(value);
      const fits = type === "int64" ? Number.isSafeInteger(number) : type === "float64" && Number.isFinite(number);
      return [key, fits ? number : value];
    }),
  );
}

function readMicros(time: Json | undefined, name: string): bigint {
  const nanos = readCount(time ?? 0, 3) ?? readIsoNanos(textOrUndefined(time) ?? "");
  if (nanos === undefined) throw new FormatError(`\`${name}\` is not a count of microseconds`);
  return nanos;
}
