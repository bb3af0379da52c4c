import { plainText, someOf } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";

/**
 * Picks the conversation that the user means. `id` is the id of a conversation or of a trace, and `matches` are the
 * conversations that have it. One trace can hold several conversations, and then the call's `spanId` tells them apart.
 *
 * @throws InputError, naming the candidates, if more than one is left.
 */
export async function findConversation(
  matches: ConversationSource,
  id: string,
  spanId?: string,
): Promise<StoredConversation> {
  const found: StoredConversation[] = [];
  for await (const conversation of matches) {
    const isNamed = conversation.id === id || plainText(conversation.id) === id;
    const hasCall = conversation.steps.some((step) => step.kind === "call" && step.span?.spanId === spanId);
    if (spanId === undefined ? isNamed : hasCall) return conversation;
    found.push(conversation);
  }
  const named = found.filter((conversation) => conversation.id === id);
  const [only, other] = named.length > 0 ? named : found;
  if (only && !other) return only;
  throw new InputError(
    `the trace ${id} holds several conversations; choose among ${someOf(found.map((each) => each.id))}`,
  );
}
