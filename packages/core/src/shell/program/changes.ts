import { posix } from "node:path";
import { changeFile, pathsOf } from "../files.js";
import { type Flow, isForeign, madeFrom, UNKNOWN } from "../flow.js";
import { applyDiff, applyPatch } from "../patch.js";
import { isWithin } from "../paths.js";
import type { Scope } from "../scope.js";
import { listedPaths } from "./output.js";
import { filesWith, type ProgramCall, wordsWith } from "./program-call.js";

/** Reports the files that a program writes and removes. Returns its output, with that of any `>(…)` that it writes to. */
export function followChanges(call: ProgramCall, output: Flow, hosts: readonly string[]): Flow {
  const { scope, effects, input } = call;
  // A repository that the user asked to clone doesn't count as a download, so it may be built like the project itself.
  const isNamed =
    hosts.length > 0 && wordsWith(call, "remote").length > 0 && hosts.every(scope.reading.context.isNamed);
  const content = isNamed ? { ...output, downloaded: false } : output;
  followWrites(call, content, hosts);
  if (effects.has("unpacks")) followUnpacking(call, content);
  if (effects.has("patches"))
    applyPatch([input, ...wordsWith(call, "text")].map((flow) => flow?.text).join("\n"), scope);

  // A version number that `sed -i` puts in a file doesn't make that file a download, but what `tee -a` adds does.
  const added = {
    ...content,
    written: undefined,
    downloaded: content.downloaded && (input?.downloaded || hosts.length > 0),
    text: input?.text ?? UNKNOWN,
  };
  for (const word of filesWith(call, "edit")) changeFile(scope, word, "edit", added);
  const removed = filesWith(call, "remove");
  const isListed = effects.has("lists") && removed.length > 0;
  for (const word of isListed ? listedPaths(call).map((text) => ({ text })) : removed)
    changeFile(scope, word, "remove");

  if (effects.has("clears")) changeFile(scope, { text: "*" }, "remove");

  const drained = filesWith(call, "write").flatMap(({ drain }) => drain?.(content) ?? []);
  return drained.length > 0 ? madeFrom([output, ...drained]) : output;
}

/** The gate can't tell a file from a folder, so `cp a b` may write `b` or `b/a`. */
function followWrites(call: ProgramCall, content: Flow, hosts: readonly string[]): void {
  const { scope, effects, uses } = call;
  const sources = [...filesWith(call, "read"), ...wordsWith(call, "link")].map(({ text }) => posix.basename(text));
  const saved = effects.has("saves")
    ? [...hosts, ...wordsWith(call, "remote").map(({ text }) => text)].map(savedName)
    : [];
  const names = [...new Set([...sources, ...saved])];
  const [targets, links] = [filesWith(call, "write"), wordsWith(call, "link")];
  for (const word of targets.filter(({ text, drain }) => !text.startsWith("-") && !drain)) {
    const inside = names.map((name) => ({ text: `${word.text}/${name}` }));
    // A copy into a shared folder such as `/tmp` marks only the new files. Marking the folder would taint all that it
    // holds.
    const isFolder = inside.length > 0 && !effects.has("unpacks") && isSharedFolder(scope, word.text);
    for (const each of isFolder ? inside : [word, ...inside]) {
      changeFile(scope, each, "write", content);
      for (const link of links) noteLink(scope, each.text, link.text);
    }
  }
  if (uses.some(({ terms, isOperand, word }) => isOperand && terms.includes("write") && !word.text.startsWith("-")))
    return;
  for (const text of saved) {
    if (targets.every((target) => /^-./.test(target.text))) changeFile(scope, { text }, "write", content);
    // The file that a flag names may be only a log, with the download still saved under its own name.
    else for (const path of pathsOf(scope, text)) scope.reading.context.workspace.mark(path, content);
  }
}

function followUnpacking(call: ProgramCall, content: Flow): void {
  const { scope, input, line } = call;
  const { workspace } = scope.reading.context;
  applyDiff([input?.text, ...(content.written ?? [])].join("\n"), scope);
  if (!isForeign(content) && !content.secret) return;
  const targets = filesWith(call, "write");
  const folders = targets.length > 0 ? targets.flatMap(({ text }) => pathsOf(scope, text)) : scope.folders;
  // An archive may hold any name, such as `.git/hooks/pre-commit`.
  if (isForeign(content) && folders.some((folder) => isWithin(workspace.root, folder)))
    scope.reading.report({ kind: "foreign", target: line });
  else for (const folder of folders) workspace.mark(folder, content);
}

function isSharedFolder(scope: Scope, text: string): boolean {
  const { root } = scope.reading.context.workspace;
  return text.endsWith("/") || pathsOf(scope, text).some((path) => isWithin(root, path) || path === "/tmp");
}

function noteLink(scope: Scope, name: string, target: string): void {
  for (const path of pathsOf(scope, name).slice(0, scope.folders.length)) {
    // A symbolic link's target is relative to the link's folder, and a hard link's to the shell's. This may be either
    // kind, so a protected target is preferred.
    const { table, workspace } = scope.reading.context;
    const links = [...pathsOf(scope, target), ...pathsOf(scope.fork([posix.dirname(path)]), target)];
    const link = links.find((each) => table.protectedFiles.mayHave(each)) ?? links.at(-1);
    if (link !== path) workspace.mark(path, { link });
  }
}

function savedName(url: string): string {
  const name = posix.basename(url.replace(/[?#].*/s, ""));
  return name.slice(name.lastIndexOf(":") + 1).replace(/\.git$/, "") || "index.html";
}
