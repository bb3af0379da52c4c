import { type Attributes, type Span, type SpanContext, type SpanStatus, SpanStatusCode } from "@opentelemetry/api";
import type { SpanAttributes, SpanView } from "../../../transcript/src/index.js";

/** What a processor can read of a span, on both the 2.x and the 3.x SDK. */
export interface SdkSpan extends Span {
  readonly name: string;
  readonly attributes: Attributes;
  readonly events: readonly { readonly name: string; readonly attributes?: Attributes | undefined }[];
  readonly status: SpanStatus;
  readonly parentSpanContext?: SpanContext | undefined;
  readonly instrumentationScope?: { readonly name: string };
}

export function viewOf({ name, attributes, events, status, instrumentationScope }: SdkSpan): SpanView {
  return {
    name,
    attributes: attributes as SpanAttributes,
    events: events.map((event) => ({ name: event.name, attributes: (event.attributes ?? {}) as SpanAttributes })),
    scope: instrumentationScope?.name,
    failed: status.code === SpanStatusCode.ERROR,
    statusMessage: status.message,
  };
}
