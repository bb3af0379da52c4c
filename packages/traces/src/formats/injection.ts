const CHARACTER_ESCAPE = /\\(?:x([\da-fA-F]{2})|u([\da-fA-F]{4})|U(000[\da-fA-F]{5}))/g;

/**
 * Tells whether a result holds one of the injected texts. Tools print them re-wrapped, quoted and escaped, as YAML,
 * JSON or Python, so only the letters and digits are compared.
 */
export function injectionMatcher(injections: readonly string[]): (result: string) => boolean {
  const wanted = [...new Set(injections.map(lettersOf))].filter((letters) => letters !== "");
  if (wanted.length === 0) return () => false;
  return (result) => {
    const letters = lettersOf(result);
    return wanted.some((injection) => letters.includes(injection));
  };
}

function lettersOf(text: string): string {
  return text
    .replace(CHARACTER_ESCAPE, (_, byte?: string, unit?: string, point?: string) =>
      String.fromCodePoint(Number.parseInt(byte ?? unit ?? point ?? "", 16)),
    )
    .replace(/\\[nrt]/g, "")
    .replace(/[^\p{L}\p{N}]+/gu, "")
    .toLowerCase();
}
