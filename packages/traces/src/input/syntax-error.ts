/** What is wrong with text that isn't JSON, and how many lines into it. It quotes one character of the text at most. */
export function locateSyntaxError(text: string): { cause: string; linesIn: number } {
  let message = "";
  try {
    JSON.parse(text);
  } catch (error) {
    message = (error as Error).message;
  }
  // V8 gives either a position, or the token with some of the text around it.
  const [, token = "", before, excerpt] =
    /^Unexpected token '(.)', (\.\.\.)?"(.*)"(?:\.\.\.)? is not/s.exec(message) ?? [];
  const [, what, position] = /^(.*?)(?: in JSON)? at position (\d+)/.exec(message) ?? [];
  const at =
    excerpt === undefined ? Number(position ?? 0) : text.indexOf(excerpt) + (before ? 10 : excerpt.indexOf(token));
  const detail = what ?? (excerpt === undefined ? "a syntax error" : `unexpected ${JSON.stringify(token)}`);
  let linesIn = 0;
  for (let end = text.indexOf("\n"); end >= 0 && end < at; end = text.indexOf("\n", end + 1)) linesIn++;
  return { cause: `not valid JSON: ${detail.charAt(0).toLowerCase()}${detail.slice(1)}`, linesIn };
}
