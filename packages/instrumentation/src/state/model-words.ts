import { type Content, Quotes, scalarsIn, TEXT_SEPARATOR } from "../../../core/src/index.js";

/** A user who confirms a model's question repeats a few of its words, so only a long run of them is a copy. */
const COPIED_WORDS = 8;
/** How much of the latest answers is kept from one request to the next. */
const KEPT_CHARACTERS = 32_000;
const LIST_MARK = /^\s*(?:[-*•]|\d+[.)])\s+/;

/**
 * What the model has answered since the conversation was exposed. A host may hand one run's answer to the next run as
 * its user message, and an attacker's words would then pass for the user's.
 */
export class ModelWords {
  /** From earlier requests, oldest first. */
  #earlier: readonly string[];
  #current: string[] = [];
  /** How many of the current ones count as an earlier request's. */
  #aged = 0;
  /** Those of earlier requests, each as a message that copies it whole would be. */
  #wholeAnswers: Set<string> | undefined;
  #quotes: Quotes | undefined;

  constructor(state: readonly string[] = []) {
    this.#earlier = state;
  }

  add(answer: Content): void {
    // A host may pass on one field of a structured answer, or one line of a list.
    const fields = scalarsIn(answer.value).map(String);
    const joined = [...fields, ...fields.flatMap(shortLinesIn)].join(TEXT_SEPARATOR);
    this.#current.push(joined);
    this.#quotes?.add(joined);
  }

  /**
   * The message without what it copies from an answer. A short answer, line or field counts only in the request that
   * made it, or as the whole message: by the next request a person has read it, and may have typed it again.
   */
  removeFrom(message: string): string {
    if (this.#earlier.length + this.#current.length === 0) return message;
    if (this.#whole.has(message.trim())) return "";
    this.#quotes ??= new Quotes([...this.#earlier, ...this.#current], COPIED_WORDS);
    return this.#quotes.remove(message, this.#earlier.length + this.#aged, this.#quotes.count);
  }

  /** Counts what the model has said so far as said in earlier requests. A history brings many turns in one request. */
  age(): void {
    for (const answer of this.#current.slice(this.#aged)) this.#whole.add(asWholeMessage(answer));
    this.#aged = this.#current.length;
  }

  get #whole(): Set<string> {
    this.#wholeAnswers ??= new Set(this.#earlier.map(asWholeMessage));
    return this.#wholeAnswers;
  }

  endRequest(): void {
    if (this.#current.length > 0) this.#earlier = this.state();
    this.#current = [];
    this.#aged = 0;
    this.#wholeAnswers = undefined;
    this.#quotes = undefined;
  }

  state(): string[] {
    const kept: string[] = [];
    let characters = 0;
    for (const answer of [...this.#earlier, ...this.#current].reverse()) {
      if (characters >= KEPT_CHARACTERS) break;
      characters += answer.length;
      kept.push(answer);
    }
    return kept.reverse();
  }
}

function asWholeMessage(answer: string): string {
  return answer.split(TEXT_SEPARATOR, 1)[0]?.trim() ?? "";
}

/** The lines that are too short to be found as a run of words. */
function shortLinesIn(text: string): string[] {
  const lines = text.includes("\n") ? text.split("\n").map((line) => line.replace(LIST_MARK, "").trim()) : [];
  return lines.filter((line) => line !== "" && line.split(/\s+/, COPIED_WORDS).length < COPIED_WORDS);
}
