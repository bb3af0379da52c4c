import { changeFile, readFile } from "./files.js";
import type { Scope } from "./scope.js";

/** The lines of Codex's patch format that name a file. */
const PATCHED_FILE = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *(.+)$/gm;
const FILE_IN_DIFF = /^(?:\+\+\+|rename to|copy to) "?(?:b\/)?([^\t\r\n"]+)/gm;
const PATCH_CHANGES = {
  "Add File": "save",
  "Update File": "edit",
  "Delete File": "remove",
  "Move to": "save",
} as const;

/** Follows a unified diff, such as `git apply` takes, as far as the names of its files. */
export function applyDiff(diff: string, scope: Scope): void {
  for (const [, text = ""] of diff.matchAll(FILE_IN_DIFF))
    if (text !== "/dev/null") changeFile(scope, { text }, "edit");
}

/** Follows the changes of a patch in the format of Codex's `apply_patch`. */
export function applyPatch(patch: string, scope: Scope): void {
  const headers = [...patch.matchAll(PATCHED_FILE)];
  for (const [at, { 0: header, 1: kind, 2: name = "", index }] of headers.entries()) {
    const lines = patch.slice(index + header.length, headers[at + 1]?.index).split("\n");
    const text = lines.flatMap((line) => (line.startsWith("+") ? line.slice(1) : [])).join("\n");
    const moved = kind === "Move to" ? readFile(scope, { text: headers[at - 1]?.[2]?.trim() ?? "" }) : undefined;
    const content = { ...moved, text, secret: moved?.secret ?? scope.reading.context.quoted(text) };
    changeFile(scope, { text: name.trim() }, PATCH_CHANGES[kind as keyof typeof PATCH_CHANGES], content);
  }
}
