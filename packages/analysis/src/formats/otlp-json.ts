import type { Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS, TRACE_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import { readNanos } from "../spans/times.js";
import { type Format, FormatError, isObject, type JsonObject, objectsIn, textOrUndefined } from "./format.js";
import { readAttributes } from "./otlp-attributes.js";

const ERROR_CODES: readonly unknown[] = [2, "2", "STATUS_CODE_ERROR", "ERROR", "Error"];

/** An OTLP export request. Protobuf's own JSON printers may spell its keys in snake case. */
export const otlpJson: Format = {
  name: "OTLP/JSON traces",
  matches: (request) => "resourceSpans" in request || "resource_spans" in request,
  read(request, { file, skip }) {
    const spans: Span[] = [];
    for (const batch of objectsIn(request.resourceSpans ?? request.resource_spans, "resourceSpans")) {
      const resource = readAttributes(isObject(batch.resource) ? batch.resource.attributes : undefined);
      const groups =
        batch.scopeSpans ??
        batch.scope_spans ??
        batch.instrumentationLibrarySpans ??
        batch.instrumentation_library_spans;
      for (const group of objectsIn(groups, "scopeSpans")) {
        const library = group.scope ?? group.instrumentationLibrary ?? group.instrumentation_library;
        const scope = isObject(library) ? textOrUndefined(library.name) : undefined;
        for (const span of objectsIn(group.spans, "spans")) {
          try {
            spans.push(readSpan(span, { resource, scope, file }));
          } catch (error) {
            if (!(error instanceof FormatError)) throw error;
            skip(`a span was left out: ${error.message}`);
          }
        }
      }
    }
    return spans;
  },
};

function readSpan(span: JsonObject, { resource, scope, file }: Pick<Span, "resource" | "scope" | "file">): Span {
  const traceId = readId(span.traceId ?? span.trace_id, TRACE_ID_DIGITS);
  const spanId = readId(span.spanId ?? span.span_id, SPAN_ID_DIGITS);
  if (traceId === undefined || spanId === undefined) {
    throw new FormatError(`\`${traceId ? "spanId" : "traceId"}\` is missing, or is not hex, base64 or an integer`);
  }
  const status = isObject(span.status) ? span.status : {};
  return {
    traceId,
    spanId,
    parentSpanId: readId(span.parentSpanId ?? span.parent_span_id, SPAN_ID_DIGITS),
    name: textOrUndefined(span.name) ?? "",
    start: readTime(span.startTimeUnixNano ?? span.start_time_unix_nano, "startTimeUnixNano"),
    end: readTime(span.endTimeUnixNano ?? span.end_time_unix_nano, "endTimeUnixNano"),
    failed: ERROR_CODES.includes(status.code),
    statusMessage: textOrUndefined(status.message),
    attributes: readAttributes(span.attributes),
    droppedAttributes: Number(span.droppedAttributesCount ?? span.dropped_attributes_count) || 0,
    events: objectsIn(span.events, "events").map((event) => ({
      name: textOrUndefined(event.name) ?? "",
      time: readTime(event.timeUnixNano ?? event.time_unix_nano, "timeUnixNano"),
      attributes: readAttributes(event.attributes),
    })),
    links: objectsIn(span.links, "links").flatMap(readLink),
    resource,
    scope,
    file,
  };
}

/** OTLP allows a link to no span, which says nothing about the graph. */
function readLink(link: JsonObject): Span["links"] {
  const traceId = readId(link.traceId ?? link.trace_id, TRACE_ID_DIGITS);
  const spanId = readId(link.spanId ?? link.span_id, SPAN_ID_DIGITS);
  return traceId && spanId ? [{ traceId, spanId, attributes: readAttributes(link.attributes) }] : [];
}

/** Protobuf leaves out a field that is 0. */
function readTime(time: Json | undefined, name: string): bigint {
  const nanos = readNanos(time ?? 0);
  if (nanos === undefined) throw new FormatError(`\`${name}\` is not a count of nanoseconds`);
  return nanos;
}
