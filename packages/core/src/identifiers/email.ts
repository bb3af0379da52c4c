import { fold, isCjkAt, isLetterAt, isOneOf, skipEscape } from "../text/characters.js";

const LOCAL_PUNCTUATION = "._%+-'";

/** Finds each address by growing outward from its `@`, which keeps the scan linear. */
export function findEmails(text: string): string[] {
  const found: string[] = [];
  for (let at = text.indexOf("@"); at >= 0; at = text.indexOf("@", at + 1)) {
    const start = startOfLocalPart(text, at);
    let end = at + 1;
    while (isLetterAt(text, end) || isOneOf(".-", text, end)) end++;
    while (isOneOf(".-", text, end - 1)) end--;
    const domain = text.slice(at + 1, end);
    if (start < at && /^[^.].*\.\D[^.]*$/u.test(domain.slice(0, 256))) found.push(fold(text.slice(start, end)));
  }
  return found;
}

/** The normalised address if the value is one plain address and nothing else. */
export function parseEmail(value: string): string | undefined {
  const [address] = findEmails(value);
  return address === fold(value) ? address : undefined;
}

function startOfLocalPart(text: string, at: number): number {
  let start = at;
  if (isCjkAt(text, at - 1)) while (isCjkAt(text, start - 1)) start--;
  else while (isLetterAt(text, start - 1) || isOneOf(LOCAL_PUNCTUATION, text, start - 1)) start--;
  start = skipEscape(text, start);
  while (start < at && isOneOf(".'", text, start)) start++;
  return start;
}
