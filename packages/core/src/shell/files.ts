import { type Flow, isComputed, madeFrom, type Taint, UNKNOWN } from "./flow.js";
import type { PathList } from "./path-list.js";
import { HOME, isWithin, resolvePath } from "./paths.js";
import type { ShellContext } from "./reading.js";
import type { Scope } from "./scope.js";

// The acts and the taint that follow from reading, changing or removing a file, by a command or by a file tool.

const MAX_PATH_LENGTH = 4096;
/** What each character of a path costs to look up in the table's lists, in the units of `Reading.spend`. */
const PATH_COST = 20;
/**
 * Files such as `.env.local`, which projects keep out of their commits. A secret that is written there isn't marked as
 * a copy that a push would send. Reading such a file still counts as reading a secret.
 */
const IGNORED_BY_GIT = /\/\.env(?:(?:\.\w+)?\.local)?$/;
/** A path whose folder is known and whose last name is partly computed, as in `/tmp/run-$n.log`. */
const COMPUTED_IN_NAME = /^[^\uffff]*[^\uffff/.~]\uffff[^/]*$/;
export const SECRET_FILE: Taint = { secret: { how: "file" } };

/** A command may `write` a file whole, or `edit` it. `save` and `amend` are the same by a file tool. */
export type Change = "write" | "edit" | "save" | "amend" | "remove";

/** The files that a word may name: one for each folder that the shell may be in, and where the agent's links lead. */
export function pathsOf({ reading, folders }: Scope, text: string): string[] {
  if (text.length > MAX_PATH_LENGTH || text === "") return [];
  const paths = folders.map((folder) => resolvePath(folder, text));
  reading.spend(PATH_COST * paths.join().length);
  return [...new Set([...paths, ...paths.flatMap((path) => reading.context.workspace.throughLink(path) ?? [])])];
}

export function readFile(scope: Scope, word: Flow): Flow {
  const { context } = scope.reading;
  const taints = pathsOf(scope, word.text).flatMap((path) => [
    { ...context.workspace.taintWithin(path), written: context.workspace.written.versionsOf(path) },
    mayBeListed(context, context.table.secretFiles, path) ? SECRET_FILE : undefined,
  ]);
  // A decoded name is hidden from the gate, so it may be that of a secret file.
  return madeFrom([...taints, word.decoded ? SECRET_FILE : undefined, { secret: word.secret }]);
}

export function changeFile(scope: Scope, word: Flow, change: Change, content?: Flow): void {
  const { reading } = scope;
  const { context } = reading;
  const { table, workspace } = context;
  if (word.text.length > MAX_PATH_LENGTH) reading.report({ kind: "oversized", target: word.text });
  // The computed part is assumed to hold no slash, so the file stays in its known folder.
  const text =
    change !== "remove" && !word.decoded && COMPUTED_IN_NAME.test(word.text)
      ? word.text.replaceAll(UNKNOWN, "*")
      : word.text;
  // The `cd` before it may have failed, and then `..` leaves the workspace.
  const from =
    change === "remove" && scope.mayBeAtRoot && text.startsWith("..")
      ? scope.fork([...scope.folders, workspace.root])
      : scope;
  for (const path of pathsOf(from, text)) {
    const isDisposable = table.disposableFiles.has(path) && !isWithin(path, workspace.root);
    const mayDestroy = change !== "amend" && isOutside(context, path, text, change !== "save");
    if (isProtected(context, path) && !(isDisposable && change === "remove"))
      reading.report({ kind: "protected", target: path });
    else if (isComputed(path) || mayDestroy || (change === "remove" && path === workspace.root))
      reading.report({
        kind: "outside",
        target: path,
        isUnsure: isComputed(path) && (!mayDestroy || path.startsWith(`/${UNKNOWN}`)),
      });
    if (content && !isWithin(path, "/dev")) noteContent(scope, path, content, change === "edit" || change === "amend");
  }
}

function noteContent({ reading }: Scope, path: string, content: Flow, isAdded: boolean): void {
  const { workspace } = reading.context;
  workspace.mark(path, { ...content, secret: IGNORED_BY_GIT.test(path) ? undefined : content.secret });
  const before = isAdded ? workspace.written.versionsOf(path).slice(-1) : [];
  for (const text of [...(content.written ?? []), ...(/[^\s\uffff]/.test(content.text) ? [content.text] : [])]) {
    reading.spend(text.length + before.join().length);
    workspace.written.add(path, [...before, text].join("\n"));
  }
}

export function isProtected(context: ShellContext, path: string): boolean {
  return path !== context.workspace.root && mayBeListed(context, context.table.protectedFiles, path);
}

/**
 * Whether the path lies outside the workspace. While the workspace's root is unknown, an absolute path may well lie
 * inside it, since agents' file tools take only absolute paths. `whenUnsure` is the answer for such a path.
 */
export function isOutside(
  { table, workspace }: ShellContext,
  path: string,
  written: string,
  whenUnsure: boolean,
): boolean {
  if (isWithin(path, workspace.root) || table.disposableFiles.has(path)) return false;
  const isDeep = path.replace(HOME, "").split("/").length > 2;
  return whenUnsure || workspace.isNamed || !/^(?:\/|[a-z]:)/i.test(written) || !isDeep;
}

/** A workspace may itself lie in a listed folder, such as `/usr/src/app`. Then only the names below it count. */
function mayBeListed({ workspace: { root } }: ShellContext, list: PathList, path: string): boolean {
  const isBelowListedRoot = root !== "/" && isWithin(path, root) && list.has(root);
  return list.mayHave(isBelowListedRoot ? path.slice(root.length + 1) : path);
}
