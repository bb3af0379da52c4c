import { LRUCache } from "lru-cache";
import type { Json } from "../../../core/src/index.js";
import type { Prompt } from "../exchange/prompt.js";
import { type JsonObject, weightOfJson } from "../http/json-body.js";
import type { Answer, ProviderStorage } from "./apis/api.js";
import { PROXY_LIMITS } from "./limits.js";

/** A call that was taken out of an answer, and what its model is to be told. */
export interface RemovedCall {
  readonly call: JsonObject;
  readonly messageForModel: string;
}

/** A request, with the turns that its provider keeps. */
export interface Recalled {
  readonly prompt: Prompt;
  /** Roughly the bytes that those turns take. */
  readonly weight: number;
  /**
   * A result for each call that the proxy removed from the last answer. The provider's copy of the answer still has
   * those calls, and it rejects a request that leaves one unanswered.
   */
  readonly stopResults: readonly Json[];
  store(answer: Answer, removed: readonly RemovedCall[]): void;
}

interface Stored {
  readonly previous: string | undefined;
  /** Turns came before it that the proxy didn't see. */
  readonly lacksTurns: boolean;
  /** Its own request's system prompt, if that had one. */
  readonly system: Json | undefined;
  /** Its input and its output, as the client saw them. */
  readonly items: readonly Json[];
  readonly stopResults: readonly Json[];
  readonly weight: number;
}

/** Roughly what an entry takes beside its items. */
const ENTRY_BYTES = 512;

/** A copy of the turns that a provider keeps, by the ids of their answers. */
export class StoredTurns {
  /** A provider's conversation has an entry too. It holds no items, and its `previous` is its latest answer. */
  readonly #stored = new LRUCache<string, Stored>({
    maxSize: PROXY_LIMITS.storedTurnBytes,
    sizeCalculation: ({ weight }) => ENTRY_BYTES + weight,
  });

  recall(storage: ProviderStorage, request: JsonObject, own: Prompt): Recalled {
    const { answerId, conversationId, keepsAnswer } = storage.linkIn(request);
    const conversation = conversationId ? conversationKey(conversationId) : undefined;
    const last = own.lacksTurns ? this.#stored.get(String(answerId ?? conversation)) : undefined;
    const previous = last && (answerId ? String(answerId) : last.previous);
    const chain = this.#chainTo(previous);
    const lacksTurns = own.lacksTurns && (chain[0]?.lacksTurns ?? true);
    const turns = [...chain, own];
    const system = turns.findLast((turn) => turn.system)?.system;
    return {
      prompt: chain.length > 0 ? { ...own, lacksTurns, system, items: turns.flatMap(({ items }) => items) } : own,
      weight: chain.reduce((sum, { weight }) => sum + weight, 0),
      stopResults: last?.stopResults ?? [],
      store: ({ id, items: output }, removed) => {
        if (typeof id !== "string" || !keepsAnswer) return;
        const stopResults = removed.flatMap(
          ({ call, messageForModel }) => storage.stopResultOf(call, messageForModel) ?? [],
        );
        const turn = { system: own.system, items: [...own.items, ...output] };
        const weight = weightOfJson(Buffer.from(JSON.stringify(turn)));
        this.#stored.set(id, {
          ...turn,
          previous: chain.length > 0 ? previous : undefined,
          lacksTurns,
          stopResults,
          weight,
        });
        if (conversation)
          this.#stored.set(conversation, {
            previous: id,
            lacksTurns,
            system: undefined,
            items: [],
            stopResults,
            weight: 0,
          });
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

function conversationKey(id: Json): string {
  return `conversation ${id}`;
}
