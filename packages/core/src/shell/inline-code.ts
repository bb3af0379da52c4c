import { SHORT_STRING, type SplitCode, type StringList, splitCode } from "./code-strings.js";
import { changeFile, readFile, SECRET_FILE } from "./files.js";
import { type Flow, isForeign, madeFrom, UNKNOWN } from "./flow.js";
import { destinationOf, isBareHost, isLoopback, urlsIn } from "./hosts.js";
import type { Scope, Shell } from "./scope.js";
import type { ShellTable } from "./table.js";
import type { CodeSign } from "./vocabulary.js";

// Code in another language isn't parsed. It is searched for the table's words, and its strings are taken for the hosts,
// files and commands that those words act on. That finds what is written plainly, and not what is disguised.

const PATH_LIKE = /^[\w~./@+*-]\S{0,300}$/;
/** The usual top folders. A string that starts with any other is more likely a web route, such as `/api/users`. */
const ROOTED_PATH =
  /^\/(?:$|\.|(?:home|users|root|tmp|etc|var|usr|opt|srv|mnt|data|dev|proc|run|private|library|volumes)\b)/i;
const BEFORE_MODULE = /\b(?:from|import|require)\s*\(?$/;
/** What stands before a command: a call such as `subprocess.run([`, or a variable such as `cmd =`. */
const BEFORE_COMMAND =
  /(?:run|call|open\d?|system|output|exec|spawn|capture|command|cmd|arg[sv]|passthru|executable)\w*\W{0,12}[rf]?$|\$$/i;
/** What follows `environ` or `env` when one variable is read: `['HOME']`, `.get('HOME')` or `.HOME`. */
const ONE_VARIABLE = /^(?:(?:\.\w+)?[[(]?'(\w+)'|\.([A-Z][A-Z\d_]*)\b)/;
/** In code longer than this, two words such as `b64decode` and `subprocess` may have nothing to do with each other. */
const SHORT_CODE_CHARACTERS = 1000;

/** Follows what code such as that of `python -c` does. `given` is its input and the files among its arguments. */
export function readCode(shell: Shell, code: Flow, scope: Scope, given: Flow): Flow {
  const { reading } = scope;
  const { table, quoted } = reading.context;
  reading.spend(8 * code.text.length);
  const split = splitCode(code.text);
  const { skeleton, lists } = split;
  const shows = (sign: CodeSign): boolean => table.signsOf(sign).some((word) => hasWord(skeleton, word));
  const hosts = shows("network") ? hostsIn(split) : [];
  const paths = pathsIn(split);
  const secrets = [
    { secret: quoted(code.text) },
    readsSecretVariable(skeleton, table, hosts.length > 0) ? SECRET_FILE : undefined,
  ];
  const held = madeFrom([code, given, ...secrets, ...paths.map((text) => readFile(scope, { text }))]);
  const isShort = skeleton.length <= SHORT_CODE_CHARACTERS;
  const decoded = held.decoded || (isShort && shows("decodes"));
  const data = { ...held, written: undefined, downloaded: held.downloaded || hosts.some(isRemote), decoded };

  if (isForeign(code) || (isForeign(data) && shows("evaluates")) || (decoded && shows("spawns")))
    reading.report({ kind: "foreign", target: code.text });
  for (const target of hosts) reading.report({ kind: "contacts", target, sends: true, secret: data.secret });
  return reading.guessing(() => {
    const [writes, removes] = [shows("writes"), shows("removes")];
    for (const text of paths) {
      if (writes && /\w/.test(text)) changeFile(scope, { text }, "amend", data);
      if (removes && text !== "/" && text !== ".") changeFile(scope, { text }, "remove");
    }
    const inner = shows("evaluates")
      ? lists.flatMap(({ texts }) => texts).filter((text) => !SHORT_STRING.test(text))
      : [];
    const commands = shows("spawns") ? lists.filter(({ before }) => BEFORE_COMMAND.test(before)) : [];
    return madeFrom([
      data,
      ...inner.map((text) => reading.nested(() => readCode(shell, { text }, scope, data))),
      ...commands.map((list) => runList(shell, list, scope.fork(), data)),
    ]);
  });
}

/** The hosts among the code's strings, or else one unknown host. */
function hostsIn({ skeleton, lists }: SplitCode): string[] {
  // Code that calls nothing but `print` only imports a module, as when it checks a version.
  if (!/[(<]/.test(skeleton.replace(/\b(?:print|console\.log)\(/g, ""))) return [];
  const texts = lists.flatMap((list) => list.texts);
  const named = texts.flatMap((text) => (isBareHost(text) || text === "localhost" ? text : urlsIn(text)));
  return named.length > 0 ? named : [UNKNOWN];
}

function isRemote(host: string): boolean {
  const destination = destinationOf(host);
  return !destination || !isLoopback(destination);
}

/**
 * The strings that may be paths. A list is also joined into one, for code such as `join(homedir(), ".ssh", "id_rsa")`.
 */
function pathsIn({ skeleton, lists }: SplitCode): string[] {
  const paths = lists
    .flatMap(({ before, texts }) => (BEFORE_MODULE.test(before) ? [] : [...texts, texts.join("/")]))
    .filter((text) => PATH_LIKE.test(text) && /[./~]/.test(text) && (!text.startsWith("/") || ROOTED_PATH.test(text)));
  const inHome = /home/i.test(skeleton) ? paths.flatMap((path) => (/^\/?\.\w/.test(path) ? `~/${path}` : [])) : [];
  return [...new Set([...paths, ...inHome])];
}

function runList(shell: Shell, { texts }: StringList, scope: Scope, input: Flow): Flow {
  const [first = ""] = texts;
  if (texts.length === 1 || /\s/.test(first)) return shell.script({ text: first }, scope, input);
  // In `[sys.executable, "-m", "pip"]`, the program isn't among the strings.
  const words = [...(first === "-m" ? ["python"] : []), ...texts].map((text) => ({ text }));
  return shell.command(words, scope, input);
}

/** Whether the code reads a secret variable or the whole environment. `os.environ['HOME']` does neither. */
function readsSecretVariable(skeleton: string, table: ShellTable, usesNetwork: boolean): boolean {
  const mayBeSecret = (start: number, end: number): boolean => {
    const [before, after] = [skeleton.slice(Math.max(0, start - 3), start), skeleton.slice(end, end + 100)];
    // A copy of the environment is how a script starts another program.
    if (!usesNetwork && (/(?:\.\.\.|\*\*)$/.test(before) || after.startsWith(".copy("))) return false;
    const [, quoted, member] = ONE_VARIABLE.exec(after) ?? [];
    const name = quoted ?? member;
    return name === undefined || table.isSecretVariable(name);
  };
  return table.signsOf("environment").some((word) => hasWord(skeleton, word, mayBeSecret));
}

/** `counts` is asked about each place where the word stands. */
function hasWord(text: string, word: string, counts: (start: number, end: number) => boolean = () => true): boolean {
  const isLetter = (character = ""): boolean => /[a-z]/i.test(character);
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + 1)) {
    const end = at + word.length;
    const isWhole = !(isLetter(word[0]) && isLetter(text[at - 1])) && !(isLetter(word.at(-1)) && isLetter(text[end]));
    if (isWhole && counts(at, end)) return true;
  }
  return false;
}
