import { callerLinkIn, type ForeignSpan, findConversationId } from "../../../transcript/src/index.js";
import { type Attributes, type Span, textIn } from "../spans/span.js";

export function toForeignSpan(span: Span, conversationKeys: readonly string[] | undefined): ForeignSpan {
  const { traceId, resource, links, events, ...shared } = span;
  const idIn = (attributes: Attributes) => findConversationId(attributes, conversationKeys);
  return Object.assign(shared, {
    service: textIn(resource["service.name"]),
    conversation: idIn(span.attributes) ?? idIn(resource),
    link: callerLinkIn(traceId, links),
    events: events.map(({ name, attributes }) => ({ name, attributes })),
  });
}
