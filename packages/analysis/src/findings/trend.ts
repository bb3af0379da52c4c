import { keptIn } from "../../../core/src/index.js";
import { addCounts } from "../statistics/counts.js";
import type { Findings, TrendPeriod } from "./findings.js";

type PeriodCounts = { -readonly [Key in keyof Omit<TrendPeriod, "start">]: number };

export interface TrendState {
  /** The first and last time, in milliseconds since 1970. */
  readonly range: readonly [from: number, to: number] | null;
  readonly periods: readonly (readonly [start: number, counts: PeriodCounts])[];
}

const MINUTE = 60_000;
const DAY = 1440 * MINUTE;
/** Each is a multiple of the one before, so that shorter periods add up to longer ones. */
const LENGTHS = [MINUTE, 10 * MINUTE, 60 * MINUTE, 360 * MINUTE, ...[1, 7, 28, 364, 3640, 72_800].map((n) => n * DAY)];
/** Periods are counted from Monday 29 December 1969, so that weeks start on a Monday. */
const ORIGIN = -3 * DAY;
const MAX_PERIODS = 60;
const LAST_TIME = Date.UTC(9999, 0);

/** A recording with no clock has the time 0. */
export function isKnownTime(time: number | undefined): time is number {
  return time !== undefined && time > 0 && time < LAST_TIME;
}

/** Counts conversations by period. The periods get longer as the range of times grows, so there are never many. */
export class TrendCounts {
  #range: TrendState["range"] = null;
  #length = MINUTE;
  #periods = new Map<number, PeriodCounts>();

  merge({ range, periods }: TrendState): void {
    if (!range) return;
    const [from, to] = this.#range ?? range;
    this.#range = [Math.min(from, range[0]), Math.max(to, range[1])];
    const [first, last] = this.#range;
    const length = LENGTHS.find((each) => startOf(last, each) - startOf(first, each) < MAX_PERIODS * each) ?? MINUTE;
    const regrouped = length === this.#length ? [] : [...this.#periods];
    if (length !== this.#length) this.#periods = new Map();
    this.#length = length;
    for (const [start, counts] of [...regrouped, ...periods])
      addCounts(keptIn(this.#periods, startOf(start, length), noCounts), counts);
  }

  toJSON(): TrendState {
    return { range: this.#range, periods: [...this.#periods].sort(([a], [b]) => a - b) };
  }

  result(): Pick<Findings, "period" | "trend"> {
    const [length, periods] = [this.#length, [] as TrendPeriod[]];
    const trend = { minutes: length / MINUTE, periods };
    if (!this.#range) return { period: null, trend };
    const [from, to] = this.#range;
    for (let start = startOf(from, length); start <= to; start += length)
      periods.push({ start: new Date(start).toISOString(), ...(this.#periods.get(start) ?? noCounts()) });
    return { period: { from: new Date(from).toISOString(), to: new Date(to).toISOString() }, trend };
  }
}

function startOf(time: number, length: number): number {
  return Math.floor((time - ORIGIN) / length) * length + ORIGIN;
}

function noCounts(): PeriodCounts {
  return { conversations: 0, stoppedConversations: 0, suspectConversations: 0 };
}
