import type { Span } from "./span.js";

/** Some pipelines turn a boolean attribute into text. */
export function isFlagged({ attributes }: Pick<Span, "attributes">, name: string): boolean {
  return String(attributes[name]) === "true";
}
