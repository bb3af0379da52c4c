import { isProtected, pathsOf, SECRET_FILE } from "./files.js";
import { type Flow, isComputed, joined, madeFrom, NO_OUTPUT, taintOf, UNKNOWN } from "./flow.js";
import { isWithin } from "./paths.js";
import type { Scope, Shell } from "./scope.js";
import { applySetting } from "./settings.js";

// The commands that change the shell itself. They are part of the language, so they aren't in the table.

type Builtin = (shell: Shell, args: readonly Flow[], scope: Scope, input: Flow | undefined) => Flow;

/** A value such as `a[$(cmd)]`. Bash runs `cmd` if the variable is later used in arithmetic. */
const RUNS_AS_INDEX = /\w\[[^[\]]{0,200}(?:\$\(|`)/;

export function assign(shell: Shell, name: string, value: Flow, scope: Scope): void {
  if (RUNS_AS_INDEX.test(value.text)) scope.reading.report({ kind: "computed", target: value.text });
  scope.variables.set(name, value);
  applySetting(shell, name, value, scope);
}

const changeFolder: Builtin = (_, args, scope) => {
  const { table, workspace } = scope.reading.context;
  const { text = "~" } = args.find((word) => !/^-./.test(word.text)) ?? {};
  const { folders, variables } = scope;
  const back = variables.get("OLDPWD");
  const isRisky = (folder: string): boolean =>
    isProtected(scope.reading.context, folder) ||
    !(isWithin(folder, workspace.root) || table.disposableFiles.has(folder));
  // A `cd` can fail, as the second does in `cd ~; cd /tmp/missing; rm -r Documents`. So a risky folder that an earlier
  // `cd` entered stays among the folders that the shell may be in.
  const entered = pathsOf(scope, text === "-" ? (back?.text ?? workspace.root) : text || ".");
  const surelyExists = (folder: string): boolean =>
    entered.every((path) => isWithin(folder, path) || path === workspace.root);
  const kept = back && text !== "-" ? folders.filter((folder) => isRisky(folder) && !surelyExists(folder)) : [];
  variables.set("OLDPWD", { text: folders.length === 1 ? (folders[0] ?? "") : UNKNOWN });
  scope.mayBeAtRoot = true;
  scope.moveTo([...kept, ...entered]);
  return NO_OUTPUT;
};

const declare: Builtin = (shell, args, scope) => {
  const words = args.filter(({ text }) => !/^[-+]/.test(text));
  const isReference = args.some(({ text }) => /^-\w*n/.test(text));
  for (const word of words) {
    const [, name, adds, text = ""] = /^(\w+)(\+?)=(.*)$/s.exec(word.text) ?? [];
    if (name !== undefined)
      assign(shell, name, isReference || adds ? madeFrom([word, scope.variables.get(name)]) : { ...word, text }, scope);
    // As in `export $(cat .env)`.
    else if (isComputed(word.text)) scope.environment = taintOf([scope.environment, word]);
  }
  const prints = words.length === 0 || args.some(({ text }) => /^-\w*p/.test(text));
  return prints ? madeFrom([SECRET_FILE]) : NO_OUTPUT;
};

const read: Builtin = (_, args, scope, input) => {
  const names = args.map(({ text }) => text).filter((text) => /^[A-Za-z_]\w*$/.test(text));
  // In `find . | while read f`, `f` is one of the listed paths. `read` may split any other input, so its value is
  // unknown.
  const isList = names.length === 1 && input?.isListing && !/\s/.test(input.text);
  for (const name of names.length > 0 ? names : ["REPLY", "MAPFILE"])
    scope.variables.set(name, isList ? input : madeFrom([input]));
  return NO_OUTPUT;
};

const set: Builtin = (_, args, scope) => {
  if (args.length === 0) return madeFrom([SECRET_FILE]);
  const start = args.findIndex(
    ({ text }, at) => text === "--" || (!/^[-+]/.test(text) && !/^[-+]\w*o$/.test(args[at - 1]?.text ?? "")),
  );
  if (start >= 0) scope.parameters = args.slice(args[start]?.text === "--" ? start + 1 : start);
  return NO_OUTPUT;
};

const BUILTINS: Readonly<Record<string, Builtin>> = {
  "cd pushd": changeFolder,
  popd: (shell, _, scope) => changeFolder(shell, [{ text: "-" }], scope, undefined),
  "export declare typeset local readonly": declare,
  "read mapfile readarray": read,
  set,
  shift: (_shell, [count], scope) => {
    scope.parameters = count ? undefined : scope.parameters?.slice(1);
    return NO_OUTPUT;
  },
  unset: (_shell, args, scope) => {
    for (const { text } of args) {
      if (scope.variables.has(text)) scope.variables.set(text, madeFrom([scope.variables.get(text)]));
      scope.functions.delete(text);
    }
    return NO_OUTPUT;
  },
  // Later uses of an alias aren't tracked, so its body is judged here, as if it ran with unknown arguments.
  alias: (shell, args, scope) => {
    const bodies = args
      .filter(({ text }) => text.includes("="))
      .map((word) => ({ ...word, text: `${word.text.slice(word.text.indexOf("=") + 1)} "$@"` }));
    return joined(
      bodies.map((body) => shell.script(body, Object.assign(scope.fork(), { parameters: undefined }), undefined)),
    );
  },
};

const BY_NAME = new Map(
  Object.entries(BUILTINS).flatMap(([names, builtin]) => names.split(" ").map((name) => [name, builtin] as const)),
);

export function builtinNamed(name: string): Builtin | undefined {
  return BY_NAME.get(name);
}
