import { callerLinkIn, type ForeignSpan, findConversationId } from "../../../transcript/src/index.js";
import { type Span, textIn } from "../spans/span.js";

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
    link: callerLinkIn(span.traceId, span.links),
    events: span.events.map(({ name, attributes }) => ({ name, attributes })),
    attributes,
  };
}
