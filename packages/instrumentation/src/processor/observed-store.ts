import { LRUCache } from "lru-cache";
import { joinPart, type Maker, type Part } from "../../../transcript/src/index.js";
import type { SettingsSource } from "../settings/settings.js";
import { ForgottenIds } from "../state/forgotten-ids.js";
import { ObservedConversation } from "./observed-conversation.js";

const MAX_WEIGHT = 128_000_000;
/** The latest calls and traces, by which a trace with no conversation id is joined to an earlier one. */
const MAX_JOIN_KEYS = 100_000;
const TRACE_ID = /^[\da-f]{32}$/;

/** Keeps observed conversations within a memory limit. One that comes back after being dropped is known to miss events. */
export class ObservedStore {
  readonly #gate: SettingsSource;
  readonly #forgotten = new ForgottenIds();
  #conversations: LRUCache<string, ObservedConversation> | undefined;
  #makers: LRUCache<string, Maker> | undefined;

  constructor(gate: SettingsSource) {
    this.#gate = gate;
  }

  /** The id of the conversation that these spans are in. */
  join(part: Part): string {
    this.#makers ??= new LRUCache({ max: MAX_JOIN_KEYS });
    return joinPart(part, this.#makers, part.conversationId ?? this.#makers.get(part.traceId)?.conversationId);
  }

  open(id: string, isContinued: boolean): ObservedConversation {
    const known = this.#conversations?.get(id);
    known?.adopt(this.#gate.settings.policy);
    if (known) return known;
    const conversation = new ObservedConversation(this.#gate.settings);
    if (isContinued || this.#forgotten.wasAdded(id)) conversation.runner.engine.unseen.events = true;
    this.keep(id, conversation);
    return conversation;
  }

  /** Call it after the conversation has grown. */
  keep(id: string, conversation: ObservedConversation): void {
    this.#conversations ??= new LRUCache({
      max: this.#gate.settings.maxIdleConversations,
      maxSize: MAX_WEIGHT,
      // A conversation with no id is named after its trace. There are too many of those to remember.
      dispose: (_, evicted, reason) => reason === "evict" && !TRACE_ID.test(evicted) && this.#forgotten.add(evicted),
    });
    // The cache weighs an entry only when it is new.
    this.#conversations.delete(id);
    this.#conversations.set(id, conversation, { size: conversation.weight });
    if (!this.#conversations.has(id)) this.#forgotten.add(id);
  }
}
