import { type Json, Quotes } from "../../../core/src/index.js";
import { KEPT_ANSWER_CHARACTERS } from "../span-tree/activity.js";

/** A shorter text, such as a name or an address, may be in a person's message by chance. */
const SHORTEST = 30;
const PLAIN_RUN = new RegExp(String.raw`[^\s"'\\][^\n"'\\]{${SHORTEST - 1},80}`);
/** How many texts of one result are looked for in a prompt. */
const PER_RESULT = 20;
/** How many of the latest results, answers and trusted messages are kept. */
const KEPT = { results: 200, answers: 200, trusted: 20 };
const USERS_LINE = /^(?:user|human): .*/i;

/** The latest results and answers of a run, to tell a prompt that a program filled with them from a person's words. */
export class ReadTexts {
  readonly #results: { readonly value: Json; openings?: string[] }[] = [];
  readonly #answers: string[] = [];
  readonly #trusted: string[] = [];

  addResult(value: Json | undefined): void {
    if (value !== undefined && this.#results.push({ value }) > KEPT.results) this.#results.shift();
  }

  /** Only for an answer that the model gave after it had read something. */
  addAnswer(text: string | undefined): void {
    if (text !== undefined && this.#answers.push(text) > KEPT.answers) this.#answers.shift();
  }

  /** A result or an answer may repeat the user's or the system's words. Saying those again quotes nothing. */
  addTrusted(text: string): void {
    if (this.#trusted.push(text) > KEPT.trusted) this.#trusted.shift();
  }

  /** Whether the text is a whole result, word for word. */
  isResult(text: string): boolean {
    return text.length >= SHORTEST && this.#results.some(({ value }) => value === text);
  }

  isAnswer(text: string): boolean {
    return this.#answers.includes(text);
  }

  /** Whether the text is a line such as `Human: …` of a chat that is one text, and the model may have written it. */
  isLineOfAnswer(text: string): boolean {
    const [line] = USERS_LINE.exec(text) ?? [];
    return line !== undefined && this.#answers.some((answer) => isCut(answer) || answer.includes(line));
  }

  quotesResult(text: string): boolean {
    return this.#results.some((result) => {
      result.openings ??= openingsIn(result.value);
      return result.openings.some((opening) => this.#isQuote(opening, text));
    });
  }

  quotesAnswer(text: string): boolean {
    return this.#answers.some((answer) => this.#isQuote(openingOf(answer), text));
  }

  /** The text without what it quotes of the answers. Undefined if one of those is too long to have been kept whole. */
  withoutAnswers(text: string): string | undefined {
    // An answer with no opening to look for, such as a list of short lines, may be quoted too.
    const quoted = this.#answers.filter((answer) => text.includes(openingOf(answer) ?? ""));
    return quoted.some(isCut) ? undefined : new Quotes(quoted).remove(text, 0, quoted.length);
  }

  #isQuote(opening: string | undefined, text: string): boolean {
    return opening !== undefined && text.includes(opening) && !this.#trusted.some((own) => own.includes(opening));
  }
}

function isCut(answer: string): boolean {
  return answer.length >= KEPT_ANSWER_CHARACTERS;
}

/** Enough of a text to know it in a prompt. It has no line break or quote, since a template may escape those. */
function openingOf(text: string): string | undefined {
  return PLAIN_RUN.exec(text.slice(0, 400))?.[0].trimEnd();
}

function openingsIn(value: Json): string[] {
  const openings: string[] = [];
  const pending = [value];
  for (const each of pending) {
    if (openings.length === PER_RESULT) break;
    const opening = typeof each === "string" ? openingOf(each) : undefined;
    if (opening !== undefined) openings.push(opening);
    else if (each instanceof Object) pending.push(...Object.values(each).slice(0, PER_RESULT));
  }
  return openings;
}
