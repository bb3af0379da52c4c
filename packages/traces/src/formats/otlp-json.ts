import type { Json } from "../../../core/src/index.js";
import { readId, SPAN_ID_DIGITS } from "../spans/ids.js";
import type { Span } from "../spans/span.js";
import { readCount, readIsoNanos, readNanos } from "../spans/times.js";
import { type Format, FormatError, isObject, type JsonObject, objectsIn, textOrUndefined } from "./format.js";
import { readAttributes } from "./otlp-attributes.js";
import { isErrorCode, readIds, readLink, readSpans } from "./span-fields.js";

/**
 * An OTLP export request, whose list Tempo calls `batches`. Protobuf's own JSON printers may spell its keys in snake
 * case.
 */
export const otlpJson: Format = {
  name: "OTLP traces, Tempo JSON",
  matches: (request) =>
    "resourceSpans" in request || "resource_spans" in request || "batches" in request || "scopeSpans" in request,
  read(request, context) {
    const { file } = context;
    const batches =
      "scopeSpans" in request
        ? [request as Json]
        : (request.resourceSpans ?? request.resource_spans ?? request.batches);
    const spans: Span[] = [];
    for (const batch of objectsIn(batches, "resourceSpans")) {
      const resource = readAttributes(isObject(batch.resource) ? batch.resource.attributes : undefined);
      const groups =
        batch.scopeSpans ??
        batch.scope_spans ??
        batch.instrumentationLibrarySpans ??
        batch.instrumentation_library_spans;
      for (const group of objectsIn(groups, "scopeSpans")) {
        const library = group.scope ?? group.instrumentationLibrary ?? group.instrumentation_library;
        const scope = isObject(library) ? textOrUndefined(library.name) : undefined;
        const read = (span: JsonObject): Span => readSpan(span, { resource, scope, file });
        for (const span of readSpans(objectsIn(group.spans, "spans"), context, read)) spans.push(span);
      }
    }
    return spans;
  },
};

/** Requests that together read as this one does. Undefined unless it is a plain OTLP request that can be read. */
export function requestsOfOneSpan(request: Json): Json[] | undefined {
  if (!isObject(request) || Object.keys(request).join() !== "resourceSpans") return undefined;
  const requests: Json[] = [];
  try {
    for (const { resource = null, scopeSpans } of objectsIn(request.resourceSpans, "resourceSpans")) {
      readAttributes(isObject(resource) ? resource.attributes : undefined);
      if (!scopeSpans) return undefined;
      for (const { spans, ...group } of objectsIn(scopeSpans, "scopeSpans")) {
        for (const span of objectsIn(spans, "spans"))
          requests.push({ resourceSpans: [{ resource, scopeSpans: [{ ...group, spans: [span] }] }] } as Json);
      }
    }
  } catch (error) {
    if (error instanceof FormatError) return undefined;
    throw error;
  }
  return requests.length > 0 ? requests : undefined;
}

function readSpan(span: JsonObject, { resource, scope, file }: Pick<Span, "resource" | "scope" | "file">): Span {
  const status = isObject(span.status) ? span.status : {};
  // The ids are copied one by one, because spreading an object into each span is slow.
  const { traceId, spanId } = readIds(span.traceId ?? span.trace_id, span.spanId ?? span.span_id);
  return {
    traceId,
    spanId,
    parentSpanId: readId(span.parentSpanId ?? span.parent_span_id, SPAN_ID_DIGITS),
    name: textOrUndefined(span.name) ?? "",
    start: readTime(span.startTimeUnixNano ?? span.start_time_unix_nano, "startTimeUnixNano"),
    end: readTime(span.endTimeUnixNano ?? span.end_time_unix_nano, "endTimeUnixNano"),
    failed: isErrorCode(status.code),
    statusMessage: textOrUndefined(status.message),
    attributes: readAttributes(span.attributes),
    droppedAttributes: Number(span.droppedAttributesCount ?? span.dropped_attributes_count) || 0,
    events: objectsIn(span.events, "events").map((event) => ({
      name: textOrUndefined(event.name) ?? "",
      time: readTime(event.timeUnixNano ?? event.time_unix_nano, "timeUnixNano"),
      attributes: readAttributes(event.attributes),
    })),
    links: objectsIn(span.links, "links").flatMap((link) =>
      readLink(link.traceId ?? link.trace_id, link.spanId ?? link.span_id, readAttributes(link.attributes)),
    ),
    resource,
    scope,
    file,
  };
}

/** Protobuf leaves out a field that is 0. */
export function readTime(time: Json | undefined, name: string): bigint {
  const nanos = readNanos(time ?? 0) ?? readCount(time ?? 0, 0) ?? readIsoNanos(textOrUndefined(time) ?? "");
  if (nanos === undefined) throw new FormatError(`\`${name}\` is not a count of nanoseconds`);
  return nanos;
}
