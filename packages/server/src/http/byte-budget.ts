import { NoRoom } from "./refusal.js";

/** One request's share of a budget. */
export interface Loan {
  /** @throws NoRoom if the budget lacks the room. */
  take(bytes: number): void;
  /**
   * Marks the request as waiting for its client to send more. If the upload stalls and another request needs the
   * memory, the loan is ended and `onRecall` is called. Call the returned function once the wait is over.
   */
  awaitClient(onRecall: () => void): () => void;
  /** Gives back all that was taken. */
  end(): void;
}

interface Upload {
  recall(): void;
  /** When it last made progress, and how much it then held. */
  readonly movedAt: number;
  readonly bytes: number;
}

/**
 * An upload counts as making progress only once it has grown by this share, so that a client can't hold memory by
 * sending a byte now and then. A steady upload of 30 seconds still grows by this much each second.
 */
const PROGRESS = 1 / 32;
const STALL_MILLIS = 1000;
/** A loan is small up to this share of the budget. */
const SMALL_SHARE = 1 / 64;

/**
 * Bounds the bytes that all the requests under way hold together. A stalled request holds only what it has sent, and
 * only until another needs the room.
 */
export class ByteBudget {
  readonly #limit: number;
  readonly #reserve: number;
  /** The loans that wait for their clients, the longest stalled first. */
  readonly #uploads = new Map<Loan, Upload>();
  #held = 0;

  /** @param reserve The part of the limit that only small loans may use, so that a few large ones can't shut them out. */
  constructor(limit: number, reserve = 0) {
    this.#limit = limit;
    this.#reserve = reserve;
  }

  get held(): number {
    return this.#held;
  }

  /** Whether over half of the budget is held by requests that have fully arrived and wait for the server. */
  get isBusy(): boolean {
    const uploading = [...this.#uploads.values()].reduce((sum, { bytes }) => sum + bytes, 0);
    return this.#held - uploading > this.#limit / 2;
  }

  lend(): Loan {
    const startedAt = performance.now();
    let taken = 0;
    const moved = (recall: () => void): void => {
      this.#uploads.delete(loan);
      this.#uploads.set(loan, { recall, movedAt: performance.now(), bytes: taken });
    };
    const loan: Loan = {
      take: (bytes) => {
        const upload = this.#uploads.get(loan);
        const limit = this.#limit - (taken + bytes > this.#limit * SMALL_SHARE ? this.#reserve : 0);
        if (this.#held + bytes > limit) this.#makeRoom(limit - bytes, loan, startedAt);
        this.#held += bytes;
        taken += bytes;
        if (upload && taken >= upload.bytes * (1 + PROGRESS)) moved(upload.recall);
      },
      awaitClient: (onRecall) => {
        moved(onRecall);
        return () => void this.#uploads.delete(loan);
      },
      end: () => {
        this.#uploads.delete(loan);
        this.#held -= taken;
        taken = 0;
      },
    };
    return loan;
  }

  /** Recalls the uploads that have made no progress for a second, or since `asking` began. @throws NoRoom */
  #makeRoom(maxHeld: number, asking: Loan, startedAt: number): void {
    const stalledBefore = Math.max(startedAt, performance.now() - STALL_MILLIS);
    for (const [loan, { recall, movedAt, bytes }] of this.#uploads) {
      if (movedAt >= stalledBefore) break;
      if (loan === asking || bytes === 0) continue;
      loan.end();
      recall();
      if (this.#held <= maxHeld) return;
    }
    throw new NoRoom("the requests under way hold too much memory");
  }
}
