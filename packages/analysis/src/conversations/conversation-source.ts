import type { StoredConversation } from "../../../traces/src/index.js";

/** What `readConversations` knows of its input, once that has been read. */
export interface InputNotes {
  readonly warnings?: readonly string[];
  /** By service, how many conversations were left out because their spans don't show the calls. */
  readonly unreadable?: ReadonlyMap<string | undefined, number>;
  /** @internal */
  readonly jaegerUrls?: ReadonlySet<string>;
}

/** A list or a stream. One from `readConversations` also says what it left out. */
export type ConversationSource = (AsyncIterable<StoredConversation> | Iterable<StoredConversation>) & InputNotes;
