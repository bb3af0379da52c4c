import type { Tally } from "../foreign-spans/remarks.js";
import { emit, type Sink } from "./records.js";

/** Sums what a stage leaves out. Each sum keeps the place of its first case, so warnings come in input order. */
export class Tallies {
  readonly #sums = new Map<Tally[0], { count: number; order: string }>();

  add([what, count]: Tally, order: string): void {
    const sum = this.#sums.get(what) ?? { count: 0, order };
    this.#sums.set(what, { count: sum.count + count, order: order < sum.order ? order : sum.order });
  }

  send(sink: Sink): void {
    for (const [what, { count, order }] of this.#sums)
      emit(sink, "remark", { key: "", order, value: { tally: [what, count] } });
  }
}
