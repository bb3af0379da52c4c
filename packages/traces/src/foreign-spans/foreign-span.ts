import { attributeLabels, callerLinkIn, type ForeignSpan, findConversationId } from "../../../transcript/src/index.js";
import type { GroupOptions } from "../conversations/group-options.js";
import { type Attributes, type Span, textIn } from "../spans/span.js";

export function toForeignSpan(span: Span, { conversationKeys, labelAttributes }: GroupOptions): ForeignSpan {
  const { traceId, resource, links, events, ...shared } = span;
  const idIn = (attributes: Attributes) => findConversationId(attributes, conversationKeys);
  return Object.assign(shared, {
    service: textIn(resource["service.name"]),
    conversation: idIn(span.attributes) ?? idIn(resource),
    link: callerLinkIn(traceId, links),
    labels: attributeLabels(labelAttributes, span.attributes, resource),
    events: events.map(({ name, attributes }) => ({ name, attributes })),
  });
}
