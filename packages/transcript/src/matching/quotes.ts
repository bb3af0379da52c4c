import type { Json } from "../../../core/src/index.js";

/** A shorter text, such as a name or an address, may be in a person's message by chance. */
const SHORTEST = 30;
const PLAIN_RUN = new RegExp(String.raw`[^\s"'\\][^\n"'\\]{${SHORTEST - 1},80}`);
/** How many texts of one result are looked for, and how many results and answers are kept. */
const PER_VALUE = 20;
const KEPT = 200;

/** Enough of a text to know it in a prompt. It has no line break or quote, since a template may escape those. */
export function openingOf(text: string): string | undefined {
  return PLAIN_RUN.exec(text.slice(0, 400))?.[0].trimEnd();
}

/** The latest results and answers of a run, to tell a prompt that a program filled with them from a person's words. */
export class Quotes {
  readonly #values: Json[] = [];

  add(value: Json | undefined): void {
    if (value !== undefined && this.#values.push(value) > KEPT) this.#values.shift();
  }

  /** Whether the text is one of them, word for word. */
  has(text: string): boolean {
    return text.length >= SHORTEST && this.#values.includes(text);
  }

  areIn(text: string): boolean {
    return (
      text.length >= SHORTEST && this.#values.some((value) => openingsIn(value).some((each) => text.includes(each)))
    );
  }
}

function openingsIn(value: Json): string[] {
  const openings: string[] = [];
  const pending = [value];
  for (const each of pending) {
    if (openings.length === PER_VALUE) break;
    if (typeof each === "string") openings.push(...[openingOf(each) ?? []].flat());
    else if (each instanceof Object) pending.push(...Object.values(each).slice(0, PER_VALUE));
  }
  return openings;
}
