import { plainText } from "../../../core/src/index.js";

/** `plainText` that keeps its line breaks. */
export function plainLines(text: string): string {
  return text.split("\n").map(plainText).join("\n");
}

/** JSON that is safe at a terminal and parses to the same value, with a line break at its end. */
export function renderJson(value: object): string {
  return `${plainText(JSON.stringify(value))}\n`;
}
