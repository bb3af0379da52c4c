import { findIdentifiers } from "./identifiers.js";

const MAX_LENGTH = 100;
const LETTERS = String.raw`\p{L}\p{M}\p{N}\p{So}\p{Emoji_Modifier}`;
/** It starts with a letter, so it is no flag, glob or absolute path. */
const WORD = new RegExp(
  String.raw`^(?:[[("]?[${LETTERS}][${LETTERS}\u200c\u200d・·.'’_+/&-]*[\])"]?[,:!]?|[&|+·•–—-])$`,
  "u",
);
const LOWER_CASE_START = /(?:^| )[[("]?\p{Ll}|&(?! |\p{Lu})/u;
/** `A.Li` and `Dr.Ng` end as a host does. */
const INITIAL = /\b(\p{Lu}\p{Ll}?)\.(?=\p{Lu}\p{Ll}*(?: |$))/gu;

/**
 * Whether a name beside an address is only a name, so that it needs no origin. The gate doesn't know that a tool reads
 * the value as a mail header, and in a shell, a path or a query other text would do more than name someone.
 */
export function isPlainName(written: string, quoted: boolean): boolean {
  if (written.length > MAX_LENGTH) return false;
  // Outside quotes, a slash of its own would be the root folder.
  const name = inAscii(quoted ? written.replaceAll(" / ", " ") : written);
  if (!name.split(/ +/).every((word) => WORD.test(word))) return false;
  // Two apostrophes can leave a quoted string and enter it again. That of `O'Neil` doesn't count.
  if (
    /\.\.|'.*'/.test(name.replace(/\b[ODL]'(?=\p{Lu}\p{Ll})/gu, "")) ||
    findIdentifiers(name.replace(INITIAL, "$1 ")).length > 0
  )
    return false;
  // In `Smith & Sons` these join words. Beside a path or lower-case words they may separate commands, or recipients.
  const separates = /[&|"]/.test(name) || (!quoted && name.includes(","));
  return !separates || !(LOWER_CASE_START.test(name) || name.includes("/"));
}

/** Typographic and CJK marks are held to the rules of the ASCII ones, which some programs turn them into. */
function inAscii(name: string): string {
  return name
    .replace(/[\u00a0\u3000]/g, " ")
    .replace(/[“”„]/g, '"')
    .replaceAll("（", " (")
    .replaceAll("）", ") ")
    .replaceAll("，", ", ")
    .trim();
}
