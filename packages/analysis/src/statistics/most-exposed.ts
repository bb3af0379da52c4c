import { compareText } from "../text/order.js";
import type { ExposedConversation } from "./summary.js";

const KEPT = 10;

type Timelines = Pick<ExposedConversation, "timeline" | "stoppedTimeline">;
type Ranked = Omit<ExposedConversation, keyof Timelines>;

/** Keeps the most exposed conversations, whatever order they come in. */
export class MostExposed {
  #kept: readonly ExposedConversation[] = [];

  /** The timelines are built only for a conversation that may be kept. */
  add(conversation: Ranked, timelines: () => Timelines): void {
    const last = this.#kept[KEPT - 1];
    if (!last || compareRanks(conversation, last) <= 0) this.merge([{ ...conversation, ...timelines() }]);
  }

  merge(others: readonly ExposedConversation[]): void {
    this.#kept = [...this.#kept, ...others]
      .sort((a, b) => compareRanks(a, b) || compareText(JSON.stringify(a), JSON.stringify(b)))
      .slice(0, KEPT);
  }

  toJSON(): readonly ExposedConversation[] {
    return this.#kept;
  }
}

function compareRanks(a: Ranked, b: Ranked): number {
  return a.influence - b.influence || b.gap - a.gap || b.exposedSinks - a.exposedSinks || compareText(a.id, b.id);
}
