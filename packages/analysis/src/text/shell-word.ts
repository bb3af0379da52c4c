import { plainText } from "../../../core/src/index.js";

/** Text as one argument of a command that a person will paste into a POSIX shell. */
export function shellWord(text: string): string {
  const plain = plainText(text);
  return /^[\w./:@%+,-]+$/.test(plain) ? plain : `'${plain.replaceAll("'", "'\\''")}'`;
}
