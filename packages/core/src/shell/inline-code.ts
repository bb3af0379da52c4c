import { unescapeBackslashes } from "../text/escapes.js";
import { changeFile, readFile, SECRET_FILE } from "./files.js";
import { type Flow, isForeign, madeFrom, UNKNOWN } from "./flow.js";
import { isBareHost, urlsIn } from "./hosts.js";
import type { Scope, Shell } from "./scope.js";
import type { ShellTable } from "./table.js";
import type { CodeSign } from "./vocabulary.js";

// Code in another language isn't parsed. It is searched for the table's words, and its strings are taken for the hosts,
// files and commands that those words act on. That finds what is written plainly, and not what is disguised.

/** A longer string is data, such as the source that a script edits, so the table's words aren't looked for in it. */
const SHORT_STRING = /^\S{0,40}$/;
const QUOTE = /'''|"""|['"`]/g;
const ONE_VARIABLE = /^(?:(?:\.\w+)?[[(]?'(\w+)'|\.([A-Z][A-Z\d_]*)\b)/;
const PATH_LIKE = /^[\w~./@+*-][^\s]{0,300}$/;

interface Literal {
  readonly text: string;
  /** Only a comma or a bracket stands between it and the one before, as in a list of arguments or of a path's parts. */
  readonly continuesList: boolean;
}

/** Follows what code such as that of `python -c` does. `given` is its input and the files among its arguments. */
export function readCode(shell: Shell, code: Flow, scope: Scope, given: Flow): Flow {
  const { reading } = scope;
  const { table, quoted } = reading.context;
  reading.spend(8 * code.text.length);
  const { skeleton, literals } = splitCode(code.text);
  const shows = (sign: CodeSign): boolean => table.signsOf(sign).some((word) => hasWord(skeleton, word));
  const lists = listsOf(literals);
  const paths = pathsIn(lists, /home/i.test(skeleton));
  const secrets = [{ secret: quoted(code.text) }, readsSecretVariable(skeleton, table) ? SECRET_FILE : undefined];
  const held = madeFrom([code, given, ...secrets, ...paths.map((text) => readFile(scope, { text }))]);
  const data = { ...held, downloaded: held.downloaded || shows("network"), decoded: held.decoded || shows("decodes") };

  if (isForeign(code) || (isForeign(data) && shows("evaluates")) || (shows("decodes") && shows("spawns")))
    reading.report({ kind: "foreign", target: code.text });
  // Code that calls nothing but `print` only imports a module, as when it checks a version.
  if (shows("network") && /[(<]/.test(skeleton.replace(/\b(?:print|console\.log)\(/g, ""))) {
    const named = literals.flatMap(({ text }) => (isBareHost(text) || text === "localhost" ? text : urlsIn(text)));
    for (const target of named.length > 0 ? named : [UNKNOWN])
      reading.report({ kind: "contacts", target, sends: true, secret: data.secret });
  }
  reading.guessing(() => {
    for (const text of paths) {
      if (shows("writes")) changeFile(scope, { text }, "edit", data);
      if (shows("removes") && text !== "/") changeFile(scope, { text }, "remove");
    }
  });
  if (shows("evaluates")) {
    const inner = literals.filter(({ text }) => !SHORT_STRING.test(text));
    for (const { text } of inner) reading.nested(() => reading.guessing(() => readCode(shell, { text }, scope, data)));
  }
  if (!shows("spawns")) return data;
  const run = (list: readonly string[]): Flow =>
    list.length > 1 && !/\s/.test(list[0] ?? "")
      ? shell.command(
          list.map((text) => ({ text })),
          scope.fork(),
          data,
        )
      : shell.script({ text: list[0] ?? "" }, scope.fork(), data);
  return madeFrom([data, ...reading.guessing(() => lists.map(run))]);
}

/** The code with its long strings taken out and the quotes of the others made alike, and all its strings. */
function splitCode(code: string): { skeleton: string; literals: Literal[] } {
  const literals: Literal[] = [];
  // For each quote, up to where it is known not to close. Searching that stretch again would take quadratic time.
  const unclosed = new Map<string, number>();
  let [skeleton, copied] = ["", 0];
  const quotes = new RegExp(QUOTE);
  for (let found = quotes.exec(code); found; found = quotes.exec(code)) {
    const [quote] = found;
    if (found.index < (unclosed.get(quote) ?? 0)) continue;
    const end = endOfString(code, quotes.lastIndex, quote);
    if (!code.startsWith(quote, end)) {
      unclosed.set(quote, end);
      continue;
    }
    const [between, text] = [code.slice(copied, found.index), unescapeBackslashes(code.slice(quotes.lastIndex, end))];
    literals.push({ text, continuesList: literals.length > 0 && /^[\s,[(/]{1,80}$/.test(between) });
    skeleton += `${between}'${SHORT_STRING.test(text) ? text : ""}'`;
    copied = end + quote.length;
    quotes.lastIndex = copied;
  }
  return { skeleton: skeleton + code.slice(copied), literals };
}

/** Where the string closes, or where the search gave up. A plain quote that stays open to the end of its line is an apostrophe. */
function endOfString(code: string, start: number, quote: string): number {
  const endsWithLine = quote === "'" || quote === '"';
  let at = start;
  while (at < code.length && !(endsWithLine && code[at] === "\n") && !code.startsWith(quote, at))
    at += code[at] === "\\" ? 2 : 1;
  return at;
}

function listsOf(literals: readonly Literal[]): string[][] {
  const lists: string[][] = [];
  for (const { text, continuesList } of literals) {
    if (continuesList) lists.at(-1)?.push(text);
    else lists.push([text]);
  }
  return lists;
}

/** Each string that may be a path, and each list as one, as in `join(homedir(), ".ssh", "id_rsa")`. */
function pathsIn(lists: readonly (readonly string[])[], mentionsHome: boolean): string[] {
  const paths = lists
    .flatMap((list) => [...list, list.join("/")])
    .filter((text) => PATH_LIKE.test(text) && /[./~]/.test(text));
  const inHome = mentionsHome ? paths.flatMap((path) => (/^\/?\.\w/.test(path) ? `~/${path}` : [])) : [];
  return [...new Set([...paths, ...inHome])];
}

/** Whether it takes a secret variable or the whole environment, and not only one such as `os.environ['HOME']`. */
function readsSecretVariable(skeleton: string, table: ShellTable): boolean {
  const mayBeSecret = (end: number): boolean => {
    const [, quoted, member] = ONE_VARIABLE.exec(skeleton.slice(end, end + 100)) ?? [];
    const name = quoted ?? member;
    return name === undefined || table.isSecretVariable(name);
  };
  return table.signsOf("environment").some((word) => hasWord(skeleton, word, mayBeSecret));
}

/** `counts` is asked about the end of each place where the word stands. */
function hasWord(text: string, word: string, counts: (end: number) => boolean = () => true): boolean {
  const isLetter = (character = ""): boolean => /[a-z]/i.test(character);
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const startsWord = !isLetter(word[0]) || !isLetter(text[at - 1]);
    const end = at + word.length;
    if (startsWord && (!isLetter(word.at(-1)) || !isLetter(text[end])) && counts(end)) return true;
  }
  return false;
}
