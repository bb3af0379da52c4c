const START_LENGTH = 48;

/** A set of long texts. A `Set` hashes each one whole, and this does so only for those that start alike. */
export class TextSet {
  readonly #byStart = new Map<string, string | Set<string>>();

  /** Says whether the text is new. */
  add(text: string): boolean {
    const start = text.slice(0, START_LENGTH);
    const known = this.#byStart.get(start);
    if (known instanceof Set) return known.size < known.add(text).size;
    if (known === text) return false;
    this.#byStart.set(start, known === undefined ? text : new Set([known, text]));
    return true;
  }
}
