import type { StoredConversation } from "../conversations/stored-conversation.js";

/** Work that is done on each conversation by itself, so that the thread which assembled one can do it at once. */
export interface ConversationWork<Result = unknown> {
  /** The result must survive JSON. Conversations come in any order. */
  finish(conversation: StoredConversation): Result;
  /** What a thread has gathered over its conversations, as JSON data. */
  total?(): unknown;
}

/** The work as the main thread does it, and how another thread does the same. */
export interface SharedWork<Result = unknown> extends ConversationWork<Result> {
  /** It calls `offerShuffleTasks`. Without one, no thread is started. */
  readonly script: () => URL | undefined;
  /** What that script needs to set the work up, as data that `structuredClone` can copy. */
  readonly settings: () => unknown;
  /** Takes another thread's total, before the last result is given. */
  merge?(total: unknown): void;
}
