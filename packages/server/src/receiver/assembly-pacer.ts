import { setImmediate } from "node:timers/promises";
import { inTurns } from "../threads/turns.js";
import type { Assembly } from "./assembly.js";
import type { HeldSpan } from "./held-span.js";
import { RECEIVER_LIMITS } from "./limits.js";

/**
 * Runs an `Assembly` in short slices of time, so that requests are answered in between. Nothing is judged or evicted
 * while an export is partly in, since the rest of a conversation may be further on in it.
 */
export class AssemblyPacer {
  readonly #assembly: Assembly;
  readonly #catchUp: () => Promise<unknown>;
  /** How many exports have had only some of their spans added so far. */
  #adding = 0;
  #settling: Promise<void> | undefined;
  #evicting: Promise<void> | undefined;

  /** @param catchUp Resolves once few enough of the evicted conversations are still to be judged. */
  constructor(assembly: Assembly, catchUp: () => Promise<unknown>) {
    this.#assembly = assembly;
    this.#catchUp = catchUp;
  }

  /** Adds the spans of one export, and makes room for them. An export that is too large to hold comes in parts. */
  async add(spans: Iterable<HeldSpan>): Promise<void> {
    let added = 0;
    const add = (span: HeldSpan): void => {
      const before = this.#assembly.bytes;
      this.#assembly.add(span, performance.now());
      added += this.#assembly.bytes - before;
    };
    const pause = async (): Promise<unknown> => {
      if (added <= RECEIVER_LIMITS.addedBytes) return setImmediate();
      added = 0;
      this.#adding--;
      return this.#evict()
        .then(this.#catchUp)
        .finally(() => this.#adding++);
    };
    this.#adding++;
    await inTurns(spans, add, pause).finally(() => this.#adding--);
    // If another export is being added or is evicting, that one frees the memory, and this one needn't wait.
    if (this.#adding === 0 && !this.#evicting) await this.#evict();
  }

  /** Starts judging the conversations that have gone quiet, or have waited too long. */
  settle(): void {
    this.#settling ??= this.#betweenExports(this.#assembly.settle(performance.now())).finally(() => {
      this.#settling = undefined;
    });
  }

  async settled(): Promise<void> {
    await this.#settling;
  }

  #evict(): Promise<void> {
    this.#evicting ??= this.#betweenExports(this.#assembly.evict()).finally(() => {
      this.#evicting = undefined;
    });
    return this.#evicting;
  }

  async #betweenExports(steps: Iterable<void>): Promise<void> {
    const pause = async (): Promise<void> => {
      do await setImmediate();
      while (this.#adding > 0);
    };
    if (this.#adding > 0) await pause();
    await inTurns(steps, () => {}, pause);
  }
}
