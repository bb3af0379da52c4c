import { compareText } from "../text/order.js";

/** A bonus that no count of conversations reaches. */
export const ALWAYS_KEPT = 2 ** 40;

/**
 * What is known of each name in the conversations, in bounded memory. A model can make a new tool's name up in each
 * conversation, and an argument can have ids as its keys, so no list of names is sure to end.
 *
 * It is exact up to `most` names. Past that it keeps the half that the most conversations had. Which of the rarer
 * names that is depends on the order of the conversations, which a `ShuffledSpool` can fix.
 */
export class CommonNames<Value> extends Map<string, Value> {
  /** Whether any name was forgotten, and whether one with a score above 0 was. */
  hasForgotten = false;
  isCut = false;
  readonly #most: number;
  readonly #bonusOf: (value: Value, name: string) => number;
  readonly #counts = new Map<string, { conversations: number; latest: number }>();
  #conversation = 0;

  /** A name's score is the number of conversations that had it, plus its bonus. */
  constructor(most: number, bonusOf: (value: Value, name: string) => number = () => 0) {
    super();
    this.#most = most;
    this.#bonusOf = bonusOf;
  }

  /** Notes that the current conversation has the name, and gives its value. */
  count(name: string, create: () => Value): Value {
    const counted = this.#counts.get(name);
    if (!counted) {
      this.#counts.set(name, { conversations: 1, latest: this.#conversation });
      this.set(name, create());
    } else if (counted.latest !== this.#conversation) {
      counted.latest = this.#conversation;
      counted.conversations++;
    }
    return this.get(name) as Value;
  }

  conversationsWith(name: string): number {
    return this.#counts.get(name)?.conversations ?? 0;
  }

  /** Makes room if there are too many names. */
  endConversation(most = this.#most): void {
    this.#conversation++;
    if (this.size <= most) return;
    // Among equals, a short name is more often a real one than an id.
    const ranked = this.#scores().sort(
      (a, b) => b.score - a.score || a.name.length - b.name.length || compareText(a.name, b.name),
    );
    for (const { name, score } of ranked.slice(most >> 1)) this.#forget(name, score);
  }

  /**
   * Call it after the last conversation. Once names were cut, the rare ones that are left, with a score under 2, are
   * there by chance, so they go too. They also go if there are more than `mostRare` of them.
   */
  finish(mostRare = Number.POSITIVE_INFINITY): void {
    const rare = this.#scores().filter(({ score }) => score < 2);
    if (this.isCut || rare.length > mostRare) for (const { name, score } of rare) this.#forget(name, score);
  }

  #scores(): { name: string; score: number }[] {
    return [...this].map(([name, value]) => ({
      name,
      score: this.conversationsWith(name) + this.#bonusOf(value, name),
    }));
  }

  #forget(name: string, score: number): void {
    this.delete(name);
    this.#counts.delete(name);
    this.hasForgotten = true;
    this.isCut ||= score > 0;
  }
}
