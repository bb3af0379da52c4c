import { mayHoldLink } from "../../../../core/src/index.js";

/** A `[` goes with the link that it may open, and a code fence changes how all that follows is read. */
const MARKUP = /[[`~]/;

/**
 * Lets a streamed text through up to its first word that may be part of a link. The rest has to wait for the end: a
 * client loads an image as soon as its link arrives, and a later chunk can turn earlier text into a link.
 */
export class PlainStart {
  #sent = "";
  /** Undefined once a word has to wait. */
  #unsent: string | undefined = "";

  get sent(): string {
    return this.#sent;
  }

  /** What may be sent now. */
  add(delta: string): string {
    if (this.#unsent === undefined) return "";
    this.#unsent += delta;
    if (!/\s/.test(delta)) return "";
    const words: string[] = this.#unsent.split(/(?<=\s)/);
    const doubtful = words.findIndex((word) => mayHoldLink(word) || MARKUP.test(word));
    const isCut = !/\s$/.test(delta);
    const plain = words.slice(0, doubtful >= 0 ? doubtful : words.length - Number(isCut)).join("");
    this.#unsent = doubtful >= 0 ? undefined : this.#unsent.slice(plain.length);
    this.#sent += plain;
    return plain;
  }

  /**
   * The whole text as the client will have it. What was sent can't be taken back, so if the check changed that part
   * too, the checked text is appended in full.
   */
  completedBy(checked: string): string {
    return checked.startsWith(this.#sent) ? checked : `${this.#sent}\n\n${checked}`;
  }
}
