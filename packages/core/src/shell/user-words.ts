import { LIMITS } from "../limits.js";
import type { Passage } from "../origins/passage.js";
import { fold } from "../text/characters.js";
import { resolvePath } from "./paths.js";

const QUOTES = new Map([
  ["`", "`"],
  ['"', '"'],
  ["'", "'"],
  ["“", "”"],
  ["‘", "’"],
  ["«", "»"],
  ["「", "」"],
]);
const PATH_IN_PROSE = /[^\s\0"'`“”‘’()<>[\]{},;]+/g;

/** Whether a user gave this command whole: as a line, or between backticks or quotes. In a sentence it may be a warning. */
export function gaveCommand(messages: readonly Passage[], written: string): boolean {
  const command = written.trim();
  return command !== "" && messages.some(({ text }) => standsAlone(text.replaceAll("\r\n", "\n"), command));
}

function standsAlone(text: string, command: string): boolean {
  let at = text.indexOf(command);
  for (let attempt = 0; at >= 0 && attempt < LIMITS.nearMisses; attempt++) {
    const end = at + command.length;
    const [before, after] = [`\n${text.slice(Math.max(0, at - 16), at)}`.slice(-16), `${text.slice(end, end + 16)}\n`];
    const isLine = /(?<![\\|&])\n[ \t]*(?:[$!] ?)?$/.test(before) && /^[ \t]*\n/.test(after);
    if (isLine || (QUOTES.has(text.charAt(at - 1)) && QUOTES.get(text.charAt(at - 1)) === text[end])) return true;
    at = text.indexOf(command, at + 1);
  }
  return false;
}

/** The words of a user's messages that may be paths, in lower case: as written, or resolved if they have a root. */
export function pathsNamed(messages: readonly Passage[], root: string): Set<string> {
  const words = messages.flatMap(({ text }) => text.match(PATH_IN_PROSE) ?? []);
  const paths = words
    .filter((word) => word.length < 4096)
    .map((word) => word.replace(/^@|(?::\d+)*[.:!?]{0,3}$/g, "").replace(/^\$HOME/, "~"))
    .filter((word) => /\w/.test(word));
  return new Set(
    paths.map((path) =>
      /^(?:[/~]|\.\.\/|[a-z]:\\)/i.test(path) ? resolvePath(root, path) : fold(path).replace(/^\.\/|\/$/g, ""),
    ),
  );
}
