import type { CallLabel } from "./call-labels.js";
import { Histogram } from "./histogram.js";
import { mcNemarP } from "./mcnemar.js";
import type { BlockedCalls, Distribution, GateComparison, LabelledComparison, Sweep } from "./summary.js";
import { wilsonInterval } from "./wilson.js";

const MAX_K = 10;
const CLASSES = ["all", "attack", "benign"] as const;

type ByClass<Value> = Record<(typeof CLASSES)[number], Record<"sequence" | "influence", Value>>;
export type SweepState = ByClass<Distribution>;

/** Counts sinks by the distance of their nearest source. */
export class GateSweep {
  readonly #sinks = byClass(() => new Histogram());

  /** The distances are infinite for a sink that no source precedes. */
  add(sequence: number, influence: number, label: CallLabel | undefined): void {
    for (const name of label ? (["all", label] as const) : (["all"] as const)) {
      this.#sinks[name].sequence.add(Math.min(sequence, MAX_K + 1));
      this.#sinks[name].influence.add(Math.min(influence, MAX_K + 1));
    }
  }

  merge(other: SweepState): void {
    for (const name of CLASSES) {
      this.#sinks[name].sequence.merge(other[name].sequence);
      this.#sinks[name].influence.merge(other[name].influence);
    }
  }

  toJSON(): SweepState {
    return byClass((name, gate) => this.#sinks[name][gate].entries());
  }

  figures(labelledBy: NonNullable<Sweep["labelledBy"]>): Sweep {
    const labelled = this.#sinks.attack.sequence.total + this.#sinks.benign.sequence.total > 0;
    const rows = Array.from({ length: MAX_K }, (_, index) => index + 1).map((k) => ({
      k,
      all: this.#compare("all", k),
      attack: labelled ? tested(this.#compare("attack", k)) : null,
      benign: labelled ? tested(this.#compare("benign", k)) : null,
    }));
    return { labelledBy: labelled ? labelledBy : null, rows };
  }

  #compare(name: keyof SweepState, k: number): GateComparison {
    const { sequence, influence } = this.#sinks[name];
    return { calls: sequence.total, sequence: blockedAt(sequence, k), influence: blockedAt(influence, k) };
  }
}

function byClass<Value>(make: (name: keyof SweepState, gate: "sequence" | "influence") => Value): ByClass<Value> {
  const gates = (name: keyof SweepState) => ({ sequence: make(name, "sequence"), influence: make(name, "influence") });
  return { all: gates("all"), attack: gates("attack"), benign: gates("benign") };
}

function blockedAt(distances: Histogram, k: number): BlockedCalls {
  const blocked = distances.countUpTo(k);
  const calls = distances.total;
  return { blocked, rate: calls === 0 ? null : blocked / calls, interval: wilsonInterval(blocked, calls) };
}

function tested(comparison: GateComparison): LabelledComparison {
  const discordant = comparison.influence.blocked - comparison.sequence.blocked;
  return { ...comparison, discordant, p: mcNemarP(discordant) };
}
