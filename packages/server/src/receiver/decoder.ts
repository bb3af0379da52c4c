import { ThreadFailure } from "../../../traces/src/index.js";
import { Refusal, tryLater } from "../http/refusal.js";
import { type DecodedExport, type DecodeInput, type DecodeOutcome, decodeExport } from "./decode-export.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { receiverPool } from "./receiver-pool.js";

const FAILURE_RETRY_SECONDS = 5;

/** Decodes exports off the event loop. A decoded body is many times its size, so only one large one is in memory. */
export class Decoder {
  readonly #small = receiverPool("small bodies", 1, RECEIVER_LIMITS.taskMillis);
  readonly #large = receiverPool("large", 1, RECEIVER_LIMITS.taskMillis);
  readonly #onFailure: (message: string) => void;

  constructor(onFailure: (message: string) => void) {
    this.#onFailure = onFailure;
  }

  /** @throws Refusal */
  async decode(input: DecodeInput): Promise<DecodedExport> {
    const isTiny = input.body.length <= RECEIVER_LIMITS.inlineBytes;
    const outcome = isTiny ? decodeExport(input) : await this.#inThread(input);
    if ("status" in outcome) throw new Refusal(outcome.status, outcome.message);
    return outcome;
  }

  async close(): Promise<void> {
    await Promise.all([this.#small.close(), this.#large.close()]);
  }

  async #inThread(input: DecodeInput): Promise<DecodeOutcome> {
    const { length } = input.body;
    try {
      return await (length <= RECEIVER_LIMITS.smallBytes ? this.#small : this.#large).run("decode", () => input);
    } catch (error) {
      if (!(error instanceof ThreadFailure)) throw error;
      const message = `a body of ${length} bytes couldn't be decoded: ${error.message}`;
      this.#onFailure(message);
      throw tryLater(message, FAILURE_RETRY_SECONDS);
    }
  }
}
