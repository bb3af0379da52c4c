import { attributeLabels, callerLinkIn, type ForeignSpan, findConversationId } from "../../../transcript/src/index.js";
import type { GroupOptions } from "../conversations/group-options.js";
import { type Attributes, type Span, textIn } from "../spans/span.js";

export function toForeignSpan(span: Span, { conversationKeys, labelAttributes }: GroupOptions): ForeignSpan {
  const { traceId, resource, links, events } = span;
  const idIn = (attributes: Attributes) => findConversationId(attributes, conversationKeys);
  // The fields are copied one by one, because a rest pattern is slow.
  return {
    spanId: span.spanId,
    parentSpanId: span.parentSpanId,
    name: span.name,
    start: span.start,
    end: span.end,
    failed: span.failed,
    statusMessage: span.statusMessage,
    attributes: span.attributes,
    droppedAttributes: span.droppedAttributes,
    scope: span.scope,
    file: span.file,
    service: textIn(resource["service.name"]),
    conversation: idIn(span.attributes) ?? idIn(resource),
    link: callerLinkIn(traceId, links),
    labels: attributeLabels(labelAttributes, span.attributes, resource),
    events: events.map(({ name, attributes }) => ({ name, attributes })),
  };
}
