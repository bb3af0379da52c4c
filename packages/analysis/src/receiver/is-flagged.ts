import type { Span } from "../spans/span.js";

/** Some pipelines turn a boolean attribute into text. */
export function isFlagged({ attributes }: Span, name: string): boolean {
  return String(attributes[name]) === "true";
}
