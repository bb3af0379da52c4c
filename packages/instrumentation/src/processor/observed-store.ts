import { LRUCache } from "lru-cache";
import type { Settings } from "../settings/settings.js";
import { ForgottenIds } from "../state/forgotten-ids.js";
import { ObservedConversation } from "./observed-conversation.js";

const MAX_WEIGHT = 128_000_000;
const TRACE_ID = /^[\da-f]{32}$/;

/** Keeps observed conversations within a memory limit. One that comes back after being dropped is known to miss events. */
export class ObservedStore {
  readonly #settings: Settings;
  readonly #forgotten = new ForgottenIds();
  #conversations: LRUCache<string, ObservedConversation> | undefined;

  constructor(settings: Settings) {
    this.#settings = settings;
  }

  open(id: string): ObservedConversation {
    const known = this.#conversations?.get(id);
    if (known) return known;
    const conversation = new ObservedConversation(this.#settings.policy, this.#settings.hashSecret);
    if (this.#forgotten.wasAdded(id)) conversation.engine.unseen.events = true;
    this.keep(id, conversation);
    return conversation;
  }

  /** Call it after the conversation has grown. */
  keep(id: string, conversation: ObservedConversation): void {
    this.#conversations ??= new LRUCache({
      max: this.#settings.maxIdleConversations,
      maxSize: MAX_WEIGHT,
      // A trace's id stands for a conversation that had none, and those come in millions.
      dispose: (_, evicted, reason) => reason === "evict" && !TRACE_ID.test(evicted) && this.#forgotten.add(evicted),
    });
    // The cache weighs an entry only when it is new.
    this.#conversations.delete(id);
    this.#conversations.set(id, conversation, { size: conversation.weight + conversation.engine.indexWeight });
    if (!this.#conversations.has(id)) this.#forgotten.add(id);
  }
}
