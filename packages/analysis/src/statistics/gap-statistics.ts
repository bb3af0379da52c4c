import { Histogram } from "./histogram.js";
import type { GapFigures } from "./summary.js";
import { wilsonInterval } from "./wilson.js";

type Distributions = GapFigures["distributions"];

/** Accumulates the distances of pairs in one graph. */
export class GapStatistics {
  readonly #sequence = new Histogram();
  readonly #influence = new Histogram();
  readonly #gap = new Histogram();
  /** For each sequence distance, its influence distances. */
  readonly #joint = new Map<number, Histogram>();

  get pairs(): number {
    return this.#gap.total;
  }

  add(sequence: number, influence: number): void {
    this.#sequence.add(sequence);
    this.#influence.add(influence);
    this.#gap.add(sequence - influence);
    this.#row(cellOf(sequence)).add(cellOf(influence));
  }

  merge({ gap, sequence, influence, joint }: Distributions): void {
    this.#sequence.merge(sequence);
    this.#influence.merge(influence);
    this.#gap.merge(gap);
    for (const [row, column, count] of joint) this.#row(row).add(column, count);
  }

  toJSON(): Distributions {
    return {
      gap: this.#gap.entries(),
      sequence: this.#sequence.entries(),
      influence: this.#influence.entries(),
      joint: [...this.#joint]
        .sort(([a], [b]) => a - b)
        .flatMap(([sequence, row]) => row.entries().map((cell) => [sequence, ...cell] as const)),
    };
  }

  figures(): GapFigures {
    const { pairs } = this;
    const decoupled = pairs - this.#gap.count(0);
    return {
      decoupled,
      rate: pairs === 0 ? null : decoupled / pairs,
      interval: wilsonInterval(decoupled, pairs),
      medianSequence: this.#sequence.median(),
      medianInfluence: this.#influence.median(),
      medianGap: this.#gap.median(),
      maxGap: this.#gap.max(),
      distributions: this.toJSON(),
    };
  }

  #row(sequence: number): Histogram {
    let row = this.#joint.get(sequence);
    if (!row) {
      row = new Histogram();
      this.#joint.set(sequence, row);
    }
    return row;
  }
}

/** Keeps five leading bits of a long distance, or one long conversation would fill millions of cells. */
function cellOf(distance: number): number {
  if (distance < 128) return distance;
  const dropped = 27 - Math.clz32(distance);
  return (distance >> dropped) << dropped;
}
