import leven from "leven";
import { countOf, plainText } from "../../../core/src/index.js";
import { InputError, type StoredConversation } from "../../../traces/src/index.js";
import type { ConversationSource } from "../conversations/conversation-source.js";

const MAX_NEAREST = 5;
const MAX_CHARACTERS = 256;

/** @throws InputError, naming the nearest ids, if no conversation has this one. */
export async function findConversation(conversations: ConversationSource, id: string): Promise<StoredConversation> {
  let nearest: { id: string; distance: number }[] = [];
  let count = 0;
  for await (const conversation of conversations) {
    // An id that was copied from the terminal has its control characters spelled out.
    if (conversation.id === id || plainText(conversation.id) === id) return conversation;
    count++;
    const other = conversation.id.slice(0, MAX_CHARACTERS);
    const distance = other.includes(id) ? 0 : leven(other, id.slice(0, MAX_CHARACTERS));
    nearest = [...nearest, { id: other, distance }].sort((a, b) => a.distance - b.distance).slice(0, MAX_NEAREST);
  }
  const ids = nearest.map((each) => each.id).join(", ");
  const choices =
    count > MAX_NEAREST ? `the nearest of ${countOf(count, "id")} are ${ids}` : `the input has ${ids || "none"}`;
  throw new InputError(`no conversation has the id ${id}; ${choices}`);
}
