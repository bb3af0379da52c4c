import { type Span, type SpanContext, type SpanStatus, SpanStatusCode } from "@opentelemetry/api";
import { callerLinkIn, type ForeignSpan, type SpanAttributes } from "../../../transcript/src/index.js";

/** What a processor can read of a span, on both the 2.x and the 3.x SDK. */
export interface SdkSpan extends Span {
  readonly name: string;
  readonly attributes: SpanAttributes;
  readonly events: readonly { readonly name: string; readonly attributes?: SpanAttributes | undefined }[];
  readonly links: readonly { readonly context: SpanContext; readonly attributes?: SpanAttributes | undefined }[];
  readonly status: SpanStatus;
  readonly parentSpanContext?: SpanContext | undefined;
  readonly resource?: { readonly attributes: SpanAttributes };
  readonly instrumentationScope?: { readonly name: string };
}

/** The span as a stored one would be read, but for its conversation's id, which few spans are asked for. */
export function viewOf(span: SdkSpan, start: bigint, end: bigint): ForeignSpan {
  const { name, attributes, events, links, status } = span;
  const { traceId, spanId } = span.spanContext();
  const service = span.resource?.attributes["service.name"];
  return {
    spanId,
    parentSpanId: span.parentSpanContext?.spanId,
    name,
    start,
    end,
    attributes,
    events: events.map((event) => ({ name: event.name, attributes: event.attributes ?? {} })),
    link: callerLinkIn(
      traceId,
      links.map((link) => ({ ...link.context, attributes: link.attributes ?? {} })),
    ),
    scope: span.instrumentationScope?.name,
    service: typeof service === "string" ? service : undefined,
    failed: status.code === SpanStatusCode.ERROR,
    statusMessage: status.message,
    droppedAttributes: 0,
    file: "",
    conversation: undefined,
  };
}
