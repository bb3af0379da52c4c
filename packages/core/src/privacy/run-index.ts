import { fold, isCjkAt, isLetterAt } from "../text/characters.js";
import { WEIGHTS } from "../weights.js";

const WORDS_IN_A_ROW = 5;
/** A slot of the table is three numbers: the two halves of a run's hash, and who holds the run. */
const SLOT_LENGTH = 3;
const FIRST_SLOTS = 64;

// A run's hash has two halves of 32 bits, each with a multiplier of its own. The seed is secret, so that no sender can
// choose words that crowd into one part of the table.
const [LEFT, RIGHT] = [0x9e3779b1 | 0, 0x85ebca6b | 0];
const SEED = (Math.random() * 2 ** 32) | 0;

/**
 * Finds the records that hold five of a text's words in a row. A megabyte of prose has some 200,000 such runs, so each is
 * kept as a 64-bit hash in one array, and never as a string. Should two runs ever share a hash, a record would count
 * that isn't quoted. A quote is never missed.
 */
export class RunIndex {
  /** A holder of 0 marks an empty slot, `n + 1` stands for record `n` alone, and `-n - 1` for the list `#shared[n]`. */
  #slots = new Int32Array(SLOT_LENGTH * FIRST_SLOTS);
  readonly #shared: number[][] = [];
  #runs = 0;
  #sharedPlaces = 0;

  /** Roughly the bytes that it holds. */
  get weight(): number {
    return this.#slots.byteLength + WEIGHTS.key * this.#shared.length + 8 * this.#sharedPlaces;
  }

  /** Records must be added in the order of their numbers. */
  add(record: number, text: string): void {
    forEachRun(text, (left, right) => {
      const at = this.#slotOf(left, right);
      const holder = this.#slots[at + 2] ?? 0;
      if (holder === 0) {
        this.#fill(at, left, right, record + 1);
        if (2 * SLOT_LENGTH * ++this.#runs > this.#slots.length) this.#grow();
      } else if (holder !== record + 1) {
        if (holder > 0) this.#slots[at + 2] = -this.#shared.push([holder - 1]);
        const holders = this.#holdersAt(at);
        if (holders.at(-1) === record) return;
        holders.push(record);
        this.#sharedPlaces++;
      }
    });
  }

  /** For each run of the text that some records hold, visits their numbers, in order. */
  search(text: string, visit: (records: readonly number[]) => void): void {
    forEachRun(text, (left, right) => {
      const at = this.#slotOf(left, right);
      if (this.#slots[at + 2] !== 0) visit(this.#holdersAt(at));
    });
  }

  #holdersAt(at: number): number[] {
    const holder = this.#slots[at + 2] ?? 0;
    return holder > 0 ? [holder - 1] : (this.#shared[-holder - 1] ?? []);
  }

  /** Where the run's slot starts, or else the empty one that it would take. */
  #slotOf(left: number, right: number): number {
    const slots = this.#slots;
    const last = slots.length / SLOT_LENGTH - 1;
    for (let slot = left & last; ; slot = (slot + 1) & last) {
      const at = SLOT_LENGTH * slot;
      if (slots[at + 2] === 0 || (slots[at] === left && slots[at + 1] === right)) return at;
    }
  }

  #fill(at: number, left: number, right: number, holder: number): void {
    this.#slots[at] = left;
    this.#slots[at + 1] = right;
    this.#slots[at + 2] = holder;
  }

  #grow(): void {
    const old = this.#slots;
    this.#slots = new Int32Array(2 * old.length);
    for (let at = 0; at < old.length; at += SLOT_LENGTH) {
      const left = old[at] ?? 0;
      const right = old[at + 1] ?? 0;
      const holder = old[at + 2] ?? 0;
      if (holder !== 0) this.#fill(this.#slotOf(left, right), left, right, holder);
    }
  }
}

/** Visits the hash of each five words in a row, whatever stands between them. A CJK character is a word. */
function forEachRun(written: string, visit: (left: number, right: number) => void): void {
  const text = fold(written);
  // The hashes of the latest words. Each new word takes the place of the oldest.
  const [lefts, rights] = [new Int32Array(WORDS_IN_A_ROW), new Int32Array(WORDS_IN_A_ROW)];
  let words = 0;
  for (let end = 0; end < text.length; ) {
    const start = end++;
    if (isLetterAt(text, start)) while (isLetterAt(text, end)) end++;
    else if (!isCjkAt(text, start)) continue;
    lefts[words % WORDS_IN_A_ROW] = hashOfWord(text, start, end, LEFT);
    rights[words % WORDS_IN_A_ROW] = hashOfWord(text, start, end, RIGHT);
    if (++words >= WORDS_IN_A_ROW) visit(hashOfRun(lefts, words, LEFT), hashOfRun(rights, words, RIGHT));
  }
}

function hashOfWord(text: string, start: number, end: number, multiplier: number): number {
  let hash = SEED;
  for (let at = start; at < end; at++) hash = mix(hash ^ text.charCodeAt(at), multiplier);
  return hash;
}

function hashOfRun(latest: Int32Array, oldest: number, multiplier: number): number {
  let hash = 0;
  for (let word = oldest; word < oldest + WORDS_IN_A_ROW; word++)
    hash = mix(hash + (latest[word % WORDS_IN_A_ROW] ?? 0), multiplier);
  return hash;
}

function mix(hash: number, multiplier: number): number {
  const product = Math.imul(hash, multiplier);
  return product ^ (product >>> 15);
}
