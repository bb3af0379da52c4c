import { LRUCache } from "lru-cache";
import { type Json, WEIGHTS } from "../../../core/src/index.js";
import { ForgottenIds, type Gate, type GatedRun } from "../../../instrumentation/src/index.js";
import { readMessages } from "../../../transcript/src/index.js";
import { lastAnswerIn } from "../exchange/answer-parts.js";
import type { ExchangeOptions } from "../exchange/exchange.js";
import type { Prompt } from "../exchange/prompt.js";
import { answerKeyOf, lastAnswerOf, startsWith, type Turn } from "./continuation.js";
import { CopiedText } from "./copied-text.js";
import { PROXY_LIMITS } from "./limits.js";

/** The conversation that a request belongs to. */
export interface Joined extends Pick<ExchangeOptions, "gate" | "conversationId" | "shown" | "dropped" | "revise"> {
  /** Keeps it for the next request. `answer` is what the client was given, if it was given a whole one. */
  keep(run: GatedRun, answer: readonly Json[] | undefined): void;
}

/** Each has a gate to itself, so it goes when the proxy lets go of it. */
interface Kept {
  readonly gate: Gate;
  readonly id: string;
  readonly latest?: Turn;
  readonly bytes: number;
}

interface Named extends Kept {
  readonly copied: CopiedText;
}

/** The conversations that the proxy remembers between their requests. */
export class Conversations {
  readonly #forgotten = new ForgottenIds();
  readonly #named = new LRUCache<string, Named>({
    maxSize: PROXY_LIMITS.namedBytes,
    // One that is larger would be dropped with no call of `dispose`.
    sizeCalculation: ({ bytes }) => Math.min(bytes, PROXY_LIMITS.namedBytes),
    dispose: (_, id, reason) => reason === "evict" && this.#forgotten.add(`id ${id}`),
  });
  /** By the key of their latest answer. */
  readonly #unnamed = new LRUCache<string, Kept>({
    maxSize: PROXY_LIMITS.unnamedBytes,
    sizeCalculation: ({ bytes }) => bytes,
  });

  /** A new conversation gets the settings of `like`, and a kept one its policy, which may have been reloaded. */
  join(like: Gate, id: string | undefined, prompt: Prompt, promptWeight: number): Joined {
    const joined =
      id === undefined
        ? this.#joinByHistory(like, prompt, promptWeight)
        : this.#joinById(like, id, prompt, promptWeight);
    joined.gate.setPolicy(like.settings.policy);
    return joined;
  }

  /** Only an exact continuation joins, and only the first. Any other history starts a conversation, and is read whole. */
  #joinByHistory(like: Gate, prompt: Prompt, promptWeight: number): Joined {
    const { key = "", start } = lastAnswerOf(prompt);
    const candidate = this.#unnamed.get(key);
    const kept = candidate?.latest && startsWith(prompt, candidate.latest.prompt) ? candidate : undefined;
    if (kept) this.#unnamed.delete(key);
    const gate = kept?.gate ?? like.apart();
    return {
      gate,
      conversationId: kept?.id,
      shown: kept && start,
      keep: (run, answer) => {
        const answerKey = answer && answerKeyOf(answer, prompt.items.length);
        if (answerKey === undefined) return;
        const latest = { prompt, answerKey };
        this.#unnamed.set(answerKey, { gate, id: run.conversation.id, latest, bytes: promptWeight + run.weight });
      },
    };
  }

  #joinById(like: Gate, id: string, prompt: Prompt, promptWeight: number): Joined {
    const known = this.#named.get(id);
    const kept = known ?? { gate: like.apart(), id, copied: new CopiedText(), bytes: WEIGHTS.conversation };
    if (!known) this.#named.set(id, kept);
    const { gate, copied, latest } = kept;
    const shown = latest && itemsShown(prompt, latest);
    return {
      gate,
      conversationId: id,
      shown,
      dropped: !latest && this.#forgotten.wasAdded(`id ${id}`),
      revise: (messages, run) => {
        // In the main loop, what follows an answer is the user's reply to it, even if it quotes a result.
        const revised = shown === undefined ? copied.disown(messages, run) : messages;
        copied.note(messages);
        return revised;
      },
      keep: (run, answer) => {
        // If it was dropped meanwhile, a later request has started over, or will.
        if (this.#named.peek(id)?.gate !== gate) return;
        if (answer) copied.note(readMessages(answer));
        const bytes = promptWeight + run.weight + WEIGHTS.character * copied.characters;
        const answerKey = answer && answerKeyOf(answer, prompt.items.length);
        this.#named.set(id, { ...kept, latest: { prompt, answerKey }, bytes });
      },
    };
  }
}

/** How many of a prompt's items needn't be shown again, if it is a retry of the latest turn or continues it. */
function itemsShown(prompt: Prompt, latest: Turn): number | undefined {
  const { length } = latest.prompt.items;
  const { start, end } = lastAnswerIn(prompt.items);
  const isRetry = prompt.items.length === length;
  const follows = isRetry || (latest.answerKey !== undefined && lastAnswerOf(prompt).key === latest.answerKey);
  if (!follows || !startsWith(prompt, latest.prompt)) return undefined;
  // An answer that the prompt ends with is recorded only together with the rest of that answer, which may never have come.
  return end === prompt.items.length ? start : length;
}
