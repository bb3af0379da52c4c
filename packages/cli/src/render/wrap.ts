import { plainText } from "../../../analysis/src/index.js";

const WIDTH = 110;

/** A paragraph as lines that fit a terminal. Those after the first are indented by `hanging` more. */
export function wrapped(text: string, indent = 0, hanging = 2): string[] {
  const lines: string[] = [];
  let line = "";
  for (const word of plainText(text).split(" ")) {
    if (line !== "" && indent + hanging + line.length + word.length >= WIDTH) {
      lines.push(line);
      line = word;
    } else line += line === "" ? word : ` ${word}`;
  }
  return [...lines, line].map((each, at) => " ".repeat(at === 0 ? indent : indent + hanging) + each);
}

/** Lines that must stay as they are to be pasted, such as YAML or a command. */
export function verbatim(text: string, indent: number): string[] {
  return text
    .trimEnd()
    .split("\n")
    .map((line) => " ".repeat(indent) + plainText(line));
}

/** "a, b, c", or the first few "and 5 more". */
export function firstOf(names: readonly string[], most: number): string {
  const more = names.length - most;
  return more > 1 ? `${names.slice(0, most).join(", ")} and ${more} more` : names.join(", ");
}
