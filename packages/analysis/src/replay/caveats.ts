import type { Blindness } from "../../../core/src/index.js";
import type { StoredConversation } from "../conversations/stored-conversation.js";
import { countOf } from "../count-of.js";

/** Counts the conversations that each limit of the results applies to. */
export class Caveats {
  readonly #counts = new Map<string, { count: number; first: string }>();

  add({ id }: StoredConversation, clause: string): void {
    const counted = this.#counts.get(clause);
    if (counted) counted.count++;
    else this.#counts.set(clause, { count: 1, first: id });
  }

  /** What the recording lacks, which makes distances look longer than they are. */
  addGaps(conversation: StoredConversation, { missesEdges, missesEvents }: Readonly<Blindness>): void {
    const { incomplete } = conversation;
    const clauses = missesEvents && incomplete.length === 0 ? ["events are missing"] : new Set(incomplete);
    for (const clause of clauses) this.add(conversation, `incomplete: ${clause}`);
    if (missesEdges) {
      this.add(
        conversation,
        "without content, identifier and state edges may be missing, so a source may be nearer than it looks",
      );
    }
  }

  list(): string[] {
    return [...this.#counts].map(
      ([clause, { count, first }]) =>
        `${countOf(count, "conversation")} (${count > 1 ? "first " : ""}${first}): ${clause}`,
    );
  }
}
