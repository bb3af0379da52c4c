const SAMPLE_LENGTH = 48;
/** Longer texts often start alike, as the pages of one site do. */
const LONG_TEXT = 2048;

/** A set of long texts. A `Set` hashes each one whole, and this does so only for those whose samples are alike. */
export class TextSet {
  readonly #bySample = new Map<string, string | Set<string>>();

  /** Says whether the text is new. */
  add(text: string): boolean {
    const sample = sampleOf(text);
    const known = this.#bySample.get(sample);
    if (known instanceof Set) return known.size < known.add(text).size;
    if (known === text) return false;
    this.#bySample.set(sample, known === undefined ? text : new Set([known, text]));
    return true;
  }
}

function sampleOf(text: string): string {
  const start = text.slice(0, SAMPLE_LENGTH);
  const middle = text.length >> 1;
  return text.length < LONG_TEXT ? start : start + text.slice(middle, middle + SAMPLE_LENGTH);
}
