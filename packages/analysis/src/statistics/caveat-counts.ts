import type { StoredConversation } from "../conversations/stored-conversation.js";
import { countOf } from "../count-of.js";
import { Caveats } from "../replay/caveats.js";
import { compareText, sortedByKey } from "./order.js";

interface Counted {
  readonly count: number;
  readonly first: string;
}

export type CaveatState = readonly (readonly [clause: string, counted: Counted])[];

/** Caveats that read the same in any order of input: they are sorted, and each names its least id. */
export class CaveatCounts extends Caveats {
  readonly #clauses = new Map<string, Counted>();

  override add({ id }: StoredConversation, clause: string): void {
    this.merge([[clause, { count: 1, first: id }]]);
  }

  merge(others: CaveatState): void {
    for (const [clause, other] of others) {
      const { count, first } = this.#clauses.get(clause) ?? { ...other, count: 0 };
      this.#clauses.set(clause, {
        count: count + other.count,
        first: compareText(other.first, first) < 0 ? other.first : first,
      });
    }
  }

  toJSON(): CaveatState {
    return sortedByKey(this.#clauses);
  }

  override list(): string[] {
    return this.toJSON().map(
      ([clause, { count, first }]) =>
        `${countOf(count, "conversation")} (${count > 1 ? "first " : ""}${first}): ${clause}`,
    );
  }
}
