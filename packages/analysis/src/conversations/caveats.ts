import { countOf, type Unseen } from "../../../core/src/index.js";
import type { StoredConversation } from "../../../traces/src/index.js";
import { compareText, sortedByKey } from "../text/order.js";

interface Affected {
  readonly count: number;
  /** The id that sorts first among them. */
  readonly first: string;
}

export type CaveatState = readonly (readonly [clause: string, counted: Affected])[];

/** Warnings about conversations, each with how many it applies to. The list is the same in any order of input. */
export class Caveats {
  readonly #clauses = new Map<string, Affected>();

  add({ id }: StoredConversation, clause: string): void {
    this.merge([[clause, { count: 1, first: id }]]);
  }

  /** What the recording lacks, which makes distances look longer than they are. */
  addGaps(conversation: StoredConversation, { edges, events }: Readonly<Unseen>): void {
    const { incomplete } = conversation;
    const clauses = events && incomplete.length === 0 ? ["events are missing"] : new Set(incomplete);
    for (const clause of clauses) this.add(conversation, `incomplete: ${clause}`);
    if (edges) {
      this.add(
        conversation,
        "without content, identifier and state edges may be missing, so a source may be nearer than it looks",
      );
    }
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

  list(): string[] {
    return this.toJSON().map(
      ([clause, { count, first }]) =>
        `${countOf(count, "conversation")} (${count > 1 ? "first " : ""}${first}): ${clause}`,
    );
  }
}
