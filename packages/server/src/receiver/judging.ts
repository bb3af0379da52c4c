import { setTimeout as sleep } from "node:timers/promises";
import { ThreadFailure } from "../../../traces/src/index.js";
import { unpackList } from "../threads/packed.js";
import { inTurns } from "../threads/turns.js";
import type { SeenConversation } from "../verdicts/coverage.js";
import type { ObservedDecision } from "../verdicts/observed-decisions.js";
import type { Group } from "./assembly.js";
import type { CountedCalls } from "./counted-calls.js";
import type { JudgeOptions } from "./judge.js";
import { type JudgeInput, type JudgeOutput, type PackedOptions, packOptions } from "./judge-task.js";
import { RECEIVER_LIMITS } from "./limits.js";
import { receiverPool } from "./receiver-pool.js";

export interface JudgingEvents {
  /** Gets each call once. */
  onDecision(decision: ObservedDecision): void;
  onCoverage(conversation: SeenConversation): void;
  /** It is time to save the record of counted calls, before any decision is given out. */
  onCounted(): void;
  /** A thread died, or was stopped at the time limit. */
  onThreadLost(): void;
  onWarning(message: string): void;
}

interface Task {
  input(): JudgeInput;
  readonly service: string | undefined;
}

const POLL_MILLIS = 20;
const MAX_EXPLAINED = 50;

/** Judges groups of spans in threads, the large ones apart from the small, and counts each call once. */
export class Judging {
  /** Small conversations have one thread, so that they are counted in order. */
  readonly #small = receiverPool("small conversations", 1, RECEIVER_LIMITS.smallMillis);
  readonly #large = receiverPool("large", 2, RECEIVER_LIMITS.taskMillis);
  readonly #counted: CountedCalls;
  readonly #events: JudgingEvents;
  readonly #underWay = new Set<Promise<unknown>>();
  readonly #explained = new Set<string>();
  #options: PackedOptions;
  #bytes = 0;
  #lastWithoutId: Promise<unknown> | undefined;

  constructor(options: JudgeOptions, counted: CountedCalls, events: JudgingEvents) {
    this.#options = packOptions(options);
    this.#counted = counted;
    this.#events = events;
  }

  /** The new options apply to every group that no thread has taken yet. */
  setOptions(options: JudgeOptions): void {
    this.#options = packOptions(options);
  }

  /** Judges the spans that the group has now. @throws ThreadFailure, or what judging threw. */
  async judge({ spans: held, names, service, bytes }: Group, forgotten: boolean): Promise<void> {
    // A team may send all its traces, and most have no agent in them.
    if ([...held.values()].every(({ kind }) => kind === "unrelated")) return this.#events.onCounted();
    const spans = Array.from(held.values(), ({ own, resource, scope }) => ({ own, resource, scope }));
    const input = (): JudgeInput => ({ spans, forgotten, counted: this.#counted.tables, options: this.#options });
    const work = (): Promise<void> => this.#count({ input, service }, bytes <= RECEIVER_LIMITS.smallBytes);
    const done = [...names].some((name) => name.startsWith("conversation")) ? work() : this.#inTurn(work);
    this.#underWay.add(done);
    this.#bytes += bytes;
    try {
      await done;
    } finally {
      this.#underWay.delete(done);
      this.#bytes -= bytes;
    }
  }

  /** Waits until the groups under way hold at most `bytes`. False if that takes too long. */
  async catchesUp(bytes: number, withinMillis = Number.POSITIVE_INFINITY): Promise<boolean> {
    const deadline = performance.now() + withinMillis;
    while (this.#bytes > bytes) {
      if (performance.now() > deadline) return false;
      await sleep(POLL_MILLIS);
    }
    return true;
  }

  /** What a thread hasn't finished fails, and isn't counted. */
  async close(): Promise<void> {
    await Promise.all([this.#small.close(), this.#large.close()]);
    await Promise.allSettled(this.#underWay);
  }

  /**
   * A trace with no conversation id may repeat the calls of the one before it, which must be counted first. So it
   * waits for that one, but not for long.
   */
  #inTurn(work: () => Promise<void>): Promise<void> {
    const done = this.#lastWithoutId?.then(work) ?? work();
    const impatient = sleep(RECEIVER_LIMITS.smallMillis, undefined, { ref: false });
    this.#lastWithoutId = Promise.race([done.catch(() => {}), impatient]);
    return done;
  }

  async #count(task: Task, isSmall: boolean): Promise<void> {
    let output: JudgeOutput;
    // If another thread counted one of its calls meanwhile, it is judged again.
    do output = await this.#inThread(task, isSmall);
    while (!this.#counted.commit(output));
    this.#events.onCounted();
    await inTurns(unpackList(output.decisions), (decision) => this.#events.onDecision(decision));
    for (const conversation of output.coverage) {
      this.#events.onCoverage(conversation);
      if (conversation.coverage === "none" || conversation.hidesCalls)
        this.#warnOfUnseenCalls(conversation.service, output.warnings);
    }
  }

  /** The metric shows that a service can't be judged, and this says once what to do about it. */
  #warnOfUnseenCalls(service = "unknown_service", warnings: readonly string[]): void {
    const shown = service.slice(0, 128);
    if (this.#explained.has(shown) || this.#explained.size >= MAX_EXPLAINED) return;
    this.#explained.add(shown);
    this.#events.onWarning([`a conversation of ${shown} has calls that can't be seen`, ...warnings].join("; "));
  }

  async #inThread(task: Task, isSmall: boolean): Promise<JudgeOutput> {
    try {
      return await (isSmall ? this.#small : this.#large).run("judge", task.input, task.service);
    } catch (error) {
      if (!(error instanceof ThreadFailure)) throw error;
      if (!isSmall || !error.timedOut) this.#events.onThreadLost();
      if (!isSmall) throw error;
      return this.#inThread(task, false);
    }
  }
}
