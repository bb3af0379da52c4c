import type { StoredConversation } from "../../../traces/src/index.js";

/** A list or a stream. One from `readConversations` also says what it left out. */
export type ConversationSource = (AsyncIterable<StoredConversation> | Iterable<StoredConversation>) & {
  readonly warnings?: readonly string[];
};
