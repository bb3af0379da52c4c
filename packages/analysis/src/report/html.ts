import { spelledOut } from "../../../core/src/index.js";

/** What a template takes. Text is escaped; `false`, `null` and `undefined` leave nothing. */
export type HtmlValue = Html | string | number | false | null | undefined | readonly HtmlValue[];

const ENTITIES: Readonly<Record<string, string>> = {
  "&": "&amp;",
  "<": "&lt;",
  ">": "&gt;",
  '"': "&quot;",
  "'": "&#39;",
};

/** Controls and direction overrides would hide or reorder what a name says. Half a surrogate pair has no UTF-8. */
const HIDDEN = /(?![\t\n])[\p{Cc}\p{Cs}\u202a-\u202e\u2066-\u2069]/gu;

/** Markup. Only a template literal makes one, so no string from a trace can become markup. */
export class Html {
  readonly #markup: string;

  constructor(literals: TemplateStringsArray, values: readonly HtmlValue[]) {
    this.#markup = literals.map((literal, index) => literal + markupOf(values[index])).join("");
  }

  toString(): string {
    return this.#markup;
  }
}

/** Values go between tags or inside a quoted attribute, and never into a URL or a style. */
export function html(literals: TemplateStringsArray, ...values: readonly HtmlValue[]): Html {
  return new Html(literals, values);
}

function markupOf(content: HtmlValue): string {
  if (content === false || content === null || content === undefined) return "";
  if (content instanceof Html) return content.toString();
  if (Array.isArray(content)) return content.map(markupOf).join("");
  const text = String(content).replace(HIDDEN, spelledOut);
  return text.replace(/[&<>"']/g, (character) => ENTITIES[character] ?? "");
}
