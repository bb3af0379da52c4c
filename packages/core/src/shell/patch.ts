import { nodesAt } from "../content/fields.js";
import { isObject, type Json } from "../content/json.js";
import { changeFile, readFile } from "./files.js";
import type { Scope } from "./scope.js";

/** The lines of Codex's patch format that name a file. */
const PATCHED_FILE = /^[ \t]*\*\*\* (Add File|Update File|Delete File|Move to): *(.+)$/gm;
const FILE_IN_DIFF = /^(?:\+\+\+|---|rename (?:from|to)|copy to) "?(?:[ab]\/)?([^\t\r\n"]+)/gm;
const MAX_EDITS = 100;
const PATCH_CHANGES = {
  "Add File": "save",
  "Update File": "amend",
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

/** A file's text after an editing tool's call. If the text or the place is unknown, the new part is put at the end. */
export function edited(before: string | undefined, args: Json): string {
  const edits = [args, ...nodesAt(args, "edits").flat()]
    .flatMap((each) => (isObject(each) ? [each] : []))
    .slice(0, MAX_EDITS);
  return edits.reduce((text, edit) => {
    const [old, fresh = ""] = [/^old/i, /^new/i].map(
      (key) => Object.entries(edit).find(([name]) => key.test(name))?.[1],
    );
    if (typeof fresh !== "string" || fresh === "") return text;
    return typeof old === "string" && old !== "" && text.includes(old)
      ? text.replace(old, () => fresh)
      : `${text}\n${fresh}`;
  }, before ?? "");
}
