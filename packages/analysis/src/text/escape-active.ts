/** Controls, invisible formatting such as the bidi overrides, line separators, and what is no whole character. */
const ACTIVE = /[\p{Cc}\p{Cf}\p{Cs}\p{Zl}\p{Zp}\ufffe\uffff]/gu;

/** Spells out as `\uXXXX` whatever a terminal or a parser would act on or hide. */
export function escapeActive(text: string, active = ACTIVE): string {
  return text.replace(active, (character) =>
    character
      .split("")
      .map((unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`)
      .join(""),
  );
}
