import { tryLater } from "./refusal.js";

/** One request's share of a budget. */
export interface Loan {
  /** @throws Refusal, with 503, if the budget lacks the room. */
  take(bytes: number): void;
  /** Gives back all that was taken. */
  end(): void;
}

/** Bounds the bytes that all the requests under way hold together. A stalled request holds only what it has sent. */
export class ByteBudget {
  readonly #limit: number;
  #held = 0;

  constructor(limit: number) {
    this.#limit = limit;
  }

  get held(): number {
    return this.#held;
  }

  lend(): Loan {
    let taken = 0;
    return {
      take: (bytes) => {
        if (this.#held + bytes > this.#limit) throw tryLater("the requests under way hold too much memory");
        this.#held += bytes;
        taken += bytes;
      },
      end: () => {
        this.#held -= taken;
        taken = 0;
      },
    };
  }
}
