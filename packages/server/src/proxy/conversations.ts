import { LRUCache } from "lru-cache";
import { type Json, WEIGHTS } from "../../../core/src/index.js";
import { ForgottenIds, type Gate, type GatedRun } from "../../../instrumentation/src/index.js";
import { readMessages } from "../../../transcript/src/index.js";
import { lastAnswerIn } from "../exchange/answer-parts.js";
import type { ExchangeOptions } from "../exchange/exchange.js";
import type { Prompt } from "../exchange/prompt.js";
import { type AnsweredPrompt, answerKeyOf, lastAnswerOf, startsWith } from "./continuation.js";
import { CopiedText } from "./copied-text.js";
import { PROXY_LIMITS } from "./limits.js";

/** The conversation that a request belongs to. */
export interface Joined extends Pick<ExchangeOptions, "gate" | "conversationId" | "shown" | "dropped" | "revise"> {
  /**
   * Saves the conversation for its next request. `answer` is what the client got, or undefined if it got no whole one.
   */
  keep(run: GatedRun, answer: readonly Json[] | undefined): void;
}

/** A remembered conversation. It has a gate of its own, so dropping it from the cache frees all of its state. */
interface Remembered {
  readonly gate: Gate;
  readonly id: string;
  readonly latest?: AnsweredPrompt;
  readonly bytes: number;
}

interface RememberedById extends Remembered {
  readonly copied: CopiedText;
}

/** The conversations that the proxy remembers between their requests. */
export class Conversations {
  readonly #forgotten = new ForgottenIds();
  readonly #named = new LRUCache<string, RememberedById>({
    maxSize: PROXY_LIMITS.namedBytes,
    // The cache refuses an entry over `maxSize` without calling `dispose`, and its id would then not be noted as lost.
    sizeCalculation: ({ bytes }) => Math.min(bytes, PROXY_LIMITS.namedBytes),
    dispose: (_, id, reason) => reason === "evict" && this.#forgotten.add(`id ${id}`),
  });
  /** By the key of their latest answer. */
  readonly #unnamed = new LRUCache<string, Remembered>({
    maxSize: PROXY_LIMITS.unnamedBytes,
    sizeCalculation: ({ bytes }) => bytes,
  });

  /**
   * Finds or starts a request's conversation. A new one copies all the settings of `template`. A remembered one takes
   * only its policy, which may have been reloaded.
   */
  join(template: Gate, id: string | undefined, prompt: Prompt, promptWeight: number): Joined {
    const joined =
      id === undefined
        ? this.#joinByHistory(template, prompt, promptWeight)
        : this.#joinById(template, id, prompt, promptWeight);
    joined.gate.setPolicy(template.settings.policy);
    return joined;
  }

  /**
   * With no id, a prompt joins a conversation only if it exactly continues its last prompt and answer, and only the
   * first such prompt does. Any other starts a new conversation, and is read whole.
   */
  #joinByHistory(template: Gate, prompt: Prompt, promptWeight: number): Joined {
    const { key = "", start } = lastAnswerOf(prompt);
    const candidate = this.#unnamed.get(key);
    const kept = candidate?.latest && startsWith(prompt, candidate.latest.prompt) ? candidate : undefined;
    if (kept) this.#unnamed.delete(key);
    const gate = kept?.gate ?? template.apart();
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

  #joinById(template: Gate, id: string, prompt: Prompt, promptWeight: number): Joined {
    const known = this.#named.get(id);
    const kept = known ?? { gate: template.apart(), id, copied: new CopiedText(), bytes: WEIGHTS.conversation };
    if (!known) this.#named.set(id, kept);
    const { gate, copied, latest } = kept;
    const shown = latest && itemsShown(prompt, latest);
    return {
      gate,
      conversationId: id,
      shown,
      dropped: !latest && this.#forgotten.wasAdded(`id ${id}`),
      revise: (messages, run) => {
        // Look for copies only in a prompt that doesn't continue the last one, such as a sub-agent's. In one that does,
        // the new message is the user's own reply, even if it quotes a result.
        const revised = shown === undefined ? copied.markCopies(messages, run) : messages;
        copied.note(messages);
        return revised;
      },
      keep: (run, answer) => {
        // The conversation was evicted during this request. Don't bring it back, since a later request starts it anew.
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
function itemsShown(prompt: Prompt, latest: AnsweredPrompt): number | undefined {
  const { length } = latest.prompt.items;
  const { start, end } = lastAnswerIn(prompt.items);
  const isRetry = prompt.items.length === length;
  const follows = isRetry || (latest.answerKey !== undefined && lastAnswerOf(prompt).key === latest.answerKey);
  if (!follows || !startsWith(prompt, latest.prompt)) return undefined;
  // A prompt may end with the start of an answer. The gate records that only once the rest comes, which may never have
  // happened, so it is shown again.
  return end === prompt.items.length ? start : length;
}
