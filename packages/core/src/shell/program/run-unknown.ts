import type { Expanded } from "../expand.js";
import { changeFile, isOutside, isProtected, pathsOf, readFile } from "../files.js";
import { type Flow, isForeign, madeFrom } from "../flow.js";
import { isBareHost, urlsIn } from "../hosts.js";
import type { Scope, Shell } from "../scope.js";

/**
 * A program that isn't in the table is ordinary work, unless it is given a host, a secret, a download or an outside
 * path.
 */
export function runUnknown(
  shell: Shell,
  [program, ...args]: readonly Expanded[],
  scope: Scope,
  input: Flow | undefined,
): Flow {
  const { reading } = scope;
  const { context } = reading;
  const values = args.map((word) => ({ ...word, text: word.text.replace(/^-[\w-]*=|^@/, "") }));
  const files = values.filter(({ text }) => !/\s|^-|:\/\//.test(text));
  const secret = context.quoted(values.map(({ text }) => text).join(" "));
  const given = madeFrom([
    input,
    { secret },
    ...values,
    ...files.map((word) => word.pipe ?? { secret: readFile(scope, word).secret }),
  ]);

  // It may be a wrapper, and then `sh -c` or `git push` is among its arguments.
  const wrapped = args.findIndex(({ text }, at) => startsCommand(scope, text, args[at + 1]?.text ?? ""));
  if (wrapped >= 0) reading.guessing(() => shell.command(args.slice(wrapped), scope.fork(), input));

  const hosts = values.flatMap(({ text }) => (isBareHost(text) && !/^[^:]+@[^:]+$/.test(text) ? text : urlsIn(text)));
  for (const target of hosts) reading.report({ kind: "contacts", target, secret: given.secret });
  for (const word of files) {
    for (const path of pathsOf(scope, word.text)) {
      if (isProtected(context, path) && /[./]/.test(word.text)) changeFile(scope, word, "amend");
      else if (/^(?:[/~]|\.\.)/.test(word.text) && isOutside(context, path, word.text, false))
        reading.report({ kind: "unfamiliar", target: path, isFile: true });
    }
  }
  const isFedForeign =
    (input && isForeign(input)) || values.some(({ decoded, pipe }) => decoded || (pipe && isForeign(pipe)));
  if (given.secret || isFedForeign)
    reading.report({ kind: "unfamiliar", target: [program, ...args].map((word) => word?.text).join(" ") });
  return given;
}

function startsCommand({ reading: { context } }: Scope, name: string, next: string): boolean {
  const program = context.table.program(name);
  if (!program) return false;
  return next.startsWith("-")
    ? /runsShell|runsCode/.test(program.does ?? "")
    : context.table.subcommand(program, next) !== undefined;
}
