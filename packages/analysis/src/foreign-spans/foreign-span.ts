import { findConversationId, type SpanView } from "../../../core/src/index.js";
import { textIn } from "../own-spans/own-record.js";
import type { Span } from "../spans/span.js";

/** As much of another instrumentation's span as its conversation needs. */
export interface ForeignSpan
  extends SpanView,
    Pick<Span, "spanId" | "parentSpanId" | "start" | "end" | "droppedAttributes" | "file"> {
  readonly service: string | undefined;
  readonly conversation: ReturnType<typeof findConversationId>;
}

export function toForeignSpan(span: Span, conversationKeys: readonly string[] | undefined): ForeignSpan {
  const { attributes, resource } = span;
  return {
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    start: span.start,
    end: span.end,
    failed: span.failed,
    statusMessage: span.statusMessage,
    droppedAttributes: span.droppedAttributes,
    scope: span.scope,
    file: span.file,
    service: textIn(resource["service.name"]),
    conversation: findConversationId(attributes, conversationKeys) ?? findConversationId(resource, conversationKeys),
    events: span.events,
    attributes,
  };
}
