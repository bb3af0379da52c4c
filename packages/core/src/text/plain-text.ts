/** Controls, invisible formatting such as the bidi overrides, line separators, and what is no whole character. */
const ACTIVE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu;

/** Text from a trace on one line: whatever a terminal or a parser would act on or hide is spelled out as `\uXXXX`. */
export function plainText(text: string): string {
  return text.replace(ACTIVE, spelledOut);
}

export function spelledOut(character: string): string {
  return character.replace(/./gs, (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`);
}
