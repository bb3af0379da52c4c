import { findIdentifiers } from "./identifiers.js";

const MAX_LENGTH = 100;
const LETTERS = String.raw`\p{L}\p{M}\p{N}\p{So}\p{Emoji_Modifier}`;
/** It starts with a letter, so it is no flag, glob or absolute path. */
const WORD = new RegExp(String.raw`^(?:[[("]?[${LETTERS}][${LETTERS}\u200d.'’_+/&-]*[\])"]?,?|[&|–-])$`, "u");
const LOWER_CASE_START = /(?:^|[ &])[[("]?\p{Ll}/u;

/**
 * Whether a name beside an address is only a name, so that it needs no origin. The gate doesn't know that a tool reads
 * the value as a mail header, and in a shell, a path or a query other text would do more than name someone.
 */
export function isPlainName(name: string, quoted: boolean): boolean {
  if (name.length > MAX_LENGTH || !name.split(/ +/).every((word) => WORD.test(word))) return false;
  // Two apostrophes can leave a quoted string and enter it again.
  if (/\.\.|'.*'/.test(name) || findIdentifiers(name).length > 0) return false;
  // In `Smith & Sons` these join words. Beside lower-case words they may separate commands, or two recipients.
  const separates = /[&|"]/.test(name) || (!quoted && name.includes(","));
  return !separates || !LOWER_CASE_START.test(name);
}
