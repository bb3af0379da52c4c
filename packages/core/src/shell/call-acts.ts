import type { Content } from "../content/content.js";
import { isUnreadAt, scalarsIn, valuesAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { LIMITS } from "../limits.js";
import type { ActPaths } from "../policy/tool-policy.js";
import type { Act } from "./acts.js";
import { changeFile, pathsOf, readFile } from "./files.js";
import { type Flow, isComputed, UNKNOWN } from "./flow.js";
import { urlsIn } from "./hosts.js";
import { applyPatch, edited } from "./patch.js";
import { isWithin } from "./paths.js";
import { Reading, type ShellContext, TooMuchShell } from "./reading.js";
import { Scope } from "./scope.js";
import { ScriptReader } from "./script-reader.js";

/** How much of a call's result is a secret: `some` as after `cat .env; cat README.md`. */
export type Revealed = "all" | "some" | undefined;

export interface CallActs {
  readonly acts: readonly Act[];
  /** Its shell commands as text, to compare with what the user wrote. */
  readonly commands: readonly string[];
  readonly reveals: Revealed;
}

/** Works out what a call does from its commands, files and URLs, and notes in the workspace what it leaves behind. */
export function actsOfCall(paths: ActPaths, args: Content, context: ShellContext): CallActs {
  const reading = new Reading(context);
  // Some tools take one bare string, such as a patch.
  const value = typeof args.value === "string" ? { input: args.value } : args.value;
  const at = (list: readonly string[]): Json[] =>
    list.flatMap((path) => valuesAt(value, path)).filter((node) => node !== null);
  const textsAt = (list: readonly string[]): string[] => scalarsIn(at(list)).map(String);
  const commands = at(paths.shell).flatMap(commandsIn);
  const needed = [paths.shell, paths.write, paths.edit, paths.patch, paths.fetch].flat();
  const isMissing =
    needed.length > 0 && at(needed).length === 0 && scalarsIn(value).some((each) => typeof each === "string");
  if (
    isMissing ||
    Object.values(paths)
      .flat()
      .some((path) => isUnreadAt(args, path))
  )
    reading.report({ kind: "unparsed", target: "its arguments" });

  const outputs: Flow[] = [];
  try {
    const { workspace } = context;
    const start = new Scope(reading, [workspace.root]);
    const given = textsAt(paths.folder).flatMap((folder) => pathsOf(start, folder));
    const scope = start.fork(given.length > 0 ? given : start.folders);
    for (const command of commands) {
      if (command.length > LIMITS.shellCharacters) throw new TooMuchShell();
      // This reader uses NUL and `UNKNOWN` as its own markers, so a command mustn't bring them in.
      if (command.includes("\0") || isComputed(command))
        reading.report({ kind: "unparsed", target: "a control character" });
      // A tool with a `folder` argument starts each command there. Any other may start where the last command ended.
      const isInside = workspace.folders.some((folder) => isWithin(folder, workspace.root));
      const folders = [...(isInside ? [] : scope.folders), ...workspace.folders];
      const ends: string[] = [];
      reading.bothWays(() => {
        const shell = scope.fork();
        if (paths.folder.length === 0) shell.moveTo(folders);
        outputs.push(new ScriptReader().whole(command, shell));
        ends.push(...foldersToKeep(shell));
      });
      workspace.folders = [...new Set(ends)];
    }
    for (const text of textsAt(paths.read)) outputs.push(readFile(scope, { text }));
    const written = (): Flow => contentOf(value, [...textsAt(paths.write), ...textsAt(paths.edit)], context);
    for (const text of textsAt(paths.write)) changeFile(scope, { text }, "save", written());
    for (const text of textsAt(paths.edit)) {
      // An editing tool shows the lines around its change. And editing a secret file makes no new copy of it.
      const before = readFile(scope, { text });
      changeFile(scope, { text }, "amend", before.secret ? undefined : { ...written(), text: "" });
      for (const path of pathsOf(scope, text))
        workspace.written.add(path, edited(workspace.written.versionsOf(path).at(-1), value));
      outputs.push(before);
    }
    for (const patch of textsAt(paths.patch)) applyPatch(patch, scope);
    for (const text of textsAt(paths.fetch)) {
      const urls = /\s/.test(text.trim())
        ? urlsIn(text).map((url) => url.replace(/[.,;:!?]{1,3}$/, ""))
        : [text.trim()];
      for (const target of urls)
        reading.report({ kind: "contacts", target, mayBeSeen: true, secret: context.quoted(target) });
    }
  } catch (error) {
    // The parser recurses, so a command can nest deeper than the call stack.
    if (!(error instanceof TooMuchShell || error instanceof RangeError)) throw error;
    return { acts: [{ kind: "oversized", target: commands.join("\n") }, ...reading.acts], commands, reveals: "all" };
  }
  const secrets = outputs.filter(({ secret }) => secret);
  const reveals = secrets.length === 0 ? undefined : secrets.every(({ isMixed }) => isMixed) ? "some" : "all";
  return { acts: reading.acts, commands, reveals };
}

/**
 * A list is a program and its arguments, as in Codex's `["bash", "-lc", "ls"]`, unless its first item is a whole
 * command.
 */
function commandsIn(node: Json): string[] {
  const texts = Array.isArray(node)
    ? node.flatMap((item) => (item === "" ? item : scalarsIn(item))).map(String)
    : scalarsIn(node).map(String);
  if (!Array.isArray(node) || texts.length === 0) return texts;
  const quoted = texts
    .map((word) => (/^[\w./:=@-]+$/.test(word) ? word : `'${word.replaceAll("'", "'\\''")}'`))
    .join(" ");
  return /[\s;|&$`<>]/.test(texts[0] ?? "") ? texts : [quoted];
}

/**
 * Where the next command may start. Coding agents move their shell back when it leaves the workspace, so an outside
 * folder is kept only for the one command after its `cd`. Keeping it longer would stop much honest work.
 */
function foldersToKeep({ folders, variables, reading }: Scope): string[] {
  const { root } = reading.context.workspace;
  return folders.filter((folder) => variables.has("OLDPWD") || isWithin(folder, root)).slice(-1);
}

/** What a file tool writes: all its other arguments. */
function contentOf(args: Json, paths: readonly string[], { quoted }: ShellContext): Flow {
  const texts = scalarsIn(args).filter((each): each is string => typeof each === "string" && !paths.includes(each));
  const text = texts.join("\n").replaceAll(UNKNOWN, "");
  return { text, secret: quoted(text) };
}
