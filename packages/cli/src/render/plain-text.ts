/** Controls, invisible formatting such as the bidi overrides, line separators, and halves of a surrogate pair. */
const ACTIVE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}]/gu;

/** Text from a trace on one line, with whatever a terminal would act on or hide spelled out as `\uXXXX`. */
export function plainText(text: string): string {
  return text.replace(ACTIVE, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}

/** `plainText` that keeps its line breaks. */
export function plainLines(text: string): string {
  return text.split("\n").map(plainText).join("\n");
}

/** JSON that is safe at a terminal and parses to the same value, with a line break at its end. */
export function renderJson(value: object): string {
  return `${plainText(JSON.stringify(value))}\n`;
}
