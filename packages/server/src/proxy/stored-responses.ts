import { LRUCache } from "lru-cache";
import { isObject, type Json, WEIGHTS } from "../../../core/src/index.js";
import type { Prompt } from "../exchange/prompt.js";
import type { JsonObject } from "../http/json-body.js";
import type { Answer } from "./apis/api.js";
import { PROXY_LIMITS } from "./limits.js";
import { refusalItem } from "./provider-input.js";

/** A call that was taken out of an answer, and what its model is to be told. */
export interface RemovedCall {
  readonly call: JsonObject;
  readonly messageForModel: string;
}

/** A request to the Responses API, with the turns that its provider keeps. */
export interface Recalled {
  readonly prompt: Prompt;
  /** The size of those turns as JSON. */
  readonly bytes: number;
  /** Results for the calls that were taken out of the last answer. The provider still has those, and demands one each. */
  readonly refusals: readonly Json[];
  store(answer: Answer, removed: readonly RemovedCall[]): void;
}

interface Stored {
  readonly previous: string | undefined;
  /** Turns came before it that the proxy didn't see. */
  readonly lacksTurns: boolean;
  /** Its input and its output, as the client saw them. */
  readonly items: readonly Json[];
  readonly refusals: readonly Json[];
  readonly bytes: number;
}

/** Roughly what an entry takes beside its items. */
const ENTRY_BYTES = 512;

/** A copy of the turns that a provider keeps, for requests that name them by `previous_response_id` or `conversation`. */
export class StoredResponses {
  /** A provider's conversation has an entry too. It holds no items, and its `previous` is its latest response. */
  readonly #stored = new LRUCache<string, Stored>({
    maxSize: PROXY_LIMITS.storedResponseBytes,
    sizeCalculation: ({ bytes }) => ENTRY_BYTES + WEIGHTS.character * bytes,
  });

  recall(request: JsonObject, own: Prompt): Recalled {
    const { previous_response_id: previousId, conversation: named } = request;
    const conversation = isObject(named) ? named.id : named;
    const last = this.#stored.get(String(previousId ?? conversationKey(conversation)));
    const previous = own.lacksTurns ? (previousId ? String(previousId) : last?.previous) : undefined;
    const chain = this.#chainTo(previous);
    const lacksTurns = own.lacksTurns && (chain[0]?.lacksTurns ?? true);
    return {
      prompt: chain.length > 0 ? { ...own, lacksTurns, items: [...chain, own].flatMap(({ items }) => items) } : own,
      bytes: chain.reduce((sum, { bytes }) => sum + bytes, 0),
      refusals: (own.lacksTurns && last?.refusals) || [],
      store: ({ id, items: output }, removed) => {
        if (typeof id !== "string" || (request.store === false && !conversation)) return;
        const items = [...own.items, ...output];
        const refusals = removed.flatMap((each) => refusalItem(each.call, each.messageForModel) ?? []);
        const bytes = JSON.stringify(items).length;
        this.#stored.set(id, { previous: chain.length > 0 ? previous : undefined, lacksTurns, items, refusals, bytes });
        if (conversation)
          this.#stored.set(conversationKey(conversation), { previous: id, lacksTurns, items: [], refusals, bytes: 0 });
      },
    };
  }

  /** The provider's conversation was changed by another route, so what it holds is no longer known. */
  forget(conversation: string): void {
    const known = this.#stored.peek(conversationKey(conversation));
    if (known) this.#stored.set(conversationKey(conversation), { ...known, previous: undefined });
  }

  /** Oldest first. It is empty if any of them is gone. */
  #chainTo(last: string | undefined): Stored[] {
    const chain = new Set<Stored>();
    for (let id = last; id !== undefined; ) {
      const stored = this.#stored.get(id);
      // A server that uses an id twice would make a loop.
      if (!stored || chain.has(stored)) return [];
      chain.add(stored);
      id = stored.previous;
    }
    return [...chain].reverse();
  }
}

function conversationKey(id: Json | undefined): string {
  return `conversation ${id}`;
}
