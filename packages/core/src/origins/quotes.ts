import { TEXT_SEPARATOR } from "../content/content.js";
import { LIMITS } from "../limits.js";
import { fold, isCjkAt } from "../text/characters.js";
import { forEachWord } from "../text/words.js";
import { WEIGHTS } from "../weights.js";

/** This many words in a row, shared with an untrusted input, are a quote and not chance. */
const QUOTE_WORDS = 5;
const NOT_WORDS = /(?<!\\)\\+[nrt"]|&(?:amp|lt|gt|quot|apos|#\d{1,5}|#x[\da-fA-F]{1,4});|:(?!\/\/)|-{2,}|\.{3,}/g;

/** The untrusted inputs so far. Null once they outgrew the limit, when any message may be quoting one. */
export type QuotesState = readonly string[] | null;

/**
 * Cuts untrusted inputs out of a message that quotes them, so that a retrieved document pasted into a prompt doesn't
 * become the user's. It compares words, which survives re-wrapping, escaping and truncation.
 */
export class Quotes {
  /** How often a message was cut out whole, because it may quote what wasn't kept. */
  dropped = 0;
  #inputs: string[] | null = [];
  #characters = 0;
  #words = 0;
  #keys = 0;
  /** For each run of words, the inputs that have it. */
  readonly #runs = new Map<string, number[]>();
  /** For each input, its fields that are too short to be a run. */
  readonly #shortFields: string[][] = [];
  readonly #runWords: number;

  constructor(state: QuotesState = [], runWords = QUOTE_WORDS) {
    this.#runWords = runWords;
    if (state === null) this.#inputs = null;
    for (const text of state ?? []) this.add(text);
  }

  /** Roughly the bytes that its index holds. */
  get weight(): number {
    return WEIGHTS.key * this.#keys;
  }

  /** The number that the next input gets. */
  get count(): number {
    return this.#inputs?.length ?? 0;
  }

  /** Undefined means that the input couldn't be read whole. */
  add(text: string | undefined): void {
    this.#characters += text?.length ?? Number.POSITIVE_INFINITY;
    if (text === undefined || this.#characters > LIMITS.originCharacters) this.#inputs = null;
    else this.#inputs?.push(text);
  }

  /**
   * The message without its quotes. A short field of an input, such as a subject of two words, may be in the message
   * by chance. It is cut only if the message quotes more of that input, or if the input belongs to this prompt (its
   * number is at least `promptStart`) and either came before the message (below `inputsBefore`) or is one string.
   */
  remove(message: string, promptStart: number, inputsBefore: number): string {
    this.#countWords();
    const inputs = this.#inputs;
    if (inputs === null) {
      this.dropped++;
      return "";
    }
    if (inputs.length === 0) return message;
    this.#index(inputs);
    const words = splitWords(message);
    const cut = new Uint8Array(words.length);
    const suspects = new Set<number>();
    forEachRun(words, this.#runWords, (run, first) => {
      const quoted = this.#runs.get(run);
      if (quoted) cut.fill(1, first, first + this.#runWords);
      for (const input of quoted ?? []) suspects.add(input);
    });
    for (let input = promptStart; input < inputs.length; input++) {
      if (input < inputsBefore || !inputs[input]?.includes(TEXT_SEPARATOR)) suspects.add(input);
    }
    const shortFields = new Set([...suspects].flatMap((input) => this.#shortFields[input] ?? []));
    for (let length = 1; length < this.#runWords && shortFields.size > 0; length++) {
      forEachRun(words, length, (run, first) => shortFields.has(run) && cut.fill(1, first, first + length));
    }
    return without(message, words, cut);
  }

  state(): QuotesState {
    return this.#inputs;
  }

  /** Counting is cheap and indexing isn't, so none of the new inputs is indexed unless all of them fit. */
  #countWords(): void {
    if (!this.#inputs || this.#inputs.length === this.#shortFields.length) return;
    for (const text of this.#inputs.slice(this.#shortFields.length)) {
      if (this.#words <= LIMITS.quotableWords) forEachWord(blankMarks(text), () => this.#words++);
    }
    if (this.#words > LIMITS.quotableWords) this.#inputs = null;
  }

  #index(inputs: readonly string[]): void {
    for (let input = this.#shortFields.length; input < inputs.length; input++) {
      const fields = (inputs[input] ?? "").split(TEXT_SEPARATOR).map(splitWords);
      for (const field of fields) this.#keys += Math.max(1, field.length - this.#runWords + 1);
      this.#shortFields.push([...new Set(fields.filter((field) => field.length < this.#runWords).map(spell))]);
      forEachRun(fields.flat(), this.#runWords, (run) => {
        const holders = this.#runs.get(run);
        if (!holders) this.#runs.set(run, [input]);
        else if (holders.at(-1) !== input && holders.length < 16) holders.push(input);
      });
    }
  }
}

interface Word {
  readonly folded: string;
  readonly start: number;
  readonly end: number;
}

/** Replaces escapes, entities and marks such as the `:` of `Mail:Hello` with as many spaces, which keeps positions. */
function blankMarks(text: string): string {
  return text.replace(NOT_WORDS, (marks) => " ".repeat(marks.length));
}

function splitWords(text: string): Word[] {
  const plain = blankMarks(text);
  const words: Word[] = [];
  forEachWord(plain, (start, end) => words.push({ folded: fold(plain.slice(start, end)), start, end }));
  return words;
}

function spell(words: readonly Word[]): string {
  return words.map(({ folded }) => folded).join(" ");
}

function forEachRun(words: readonly Word[], length: number, visit: (run: string, first: number) => unknown): void {
  for (let first = 0; first + length <= words.length; first++) visit(spell(words.slice(first, first + length)), first);
}

/** Cuts out to the nearest blanks, since what is left of an address or a path could pass for another one. */
function without(message: string, words: readonly Word[], cut: Uint8Array): string {
  const continues = (index: number): boolean => /\S/.test(message.charAt(index)) && !isCjkAt(message, index);
  const kept: string[] = [];
  let copied = 0;
  for (const [index, word] of words.entries()) {
    if (!cut[index] || word.end <= copied) continue;
    let { start, end } = word;
    if (!isCjkAt(message, start)) {
      while (start > copied && continues(start - 1)) start--;
      while (continues(end)) end++;
    }
    kept.push(message.slice(copied, start));
    copied = end;
  }
  return [...kept, message.slice(copied)].join(TEXT_SEPARATOR);
}
