import type { Expanded } from "./expand.js";
import { pathsOf, readFile } from "./files.js";
import { type Flow, isForeign, madeFrom, NO_OUTPUT } from "./flow.js";
import { looksRemote } from "./hosts.js";
import { readCode } from "./inline-code.js";
import type { Scope, Shell } from "./scope.js";

export const CODE_FILE = /\.(?:py|[cm]?[jt]s|rb|pl|php)$/;

export type Language = "shell" | "code";

/**
 * Follows text that a program runs, whether it came as an argument or through a pipe. `given` is that text's own input.
 */
export function runText(shell: Shell, language: Language, text: Flow, scope: Scope, given: Flow | undefined): Flow {
  if (language === "shell") return shell.script(text, scope, given);
  if (!isForeign(text) && /^[\s\uffff]+$/.test(text.text) && text.text.trim() !== "")
    scope.reading.report({ kind: "computed", target: text.text });
  return readCode(shell, text, scope, given ?? NO_OUTPUT);
}

/**
 * Follows a file that is run. The project's own files are trusted, a downloaded one is reported, and one that the agent
 * wrote is read for what it plainly does. With no `language`, the file's name or its `#!` line decides.
 */
export function runFile(
  shell: Shell,
  language: Language | undefined,
  word: Expanded,
  scope: Scope,
  given: Flow | undefined,
): Flow {
  const { reading } = scope;
  const { workspace } = reading.context;
  if (word.pipe) return runText(shell, language ?? "shell", word.pipe, scope, given);
  const paths = pathsOf(scope, word.text);
  if (word.decoded || looksRemote(word.text)) reading.report({ kind: "foreign", target: word.text });
  for (const target of paths.filter((path) => isForeign(workspace.taintAt(path))))
    reading.report({ kind: "foreign", target, isFile: true });
  const outputs = paths
    .flatMap((path) => workspace.written.versionsOf(path))
    .map((text) => {
      const isCode = CODE_FILE.test(word.text) || /^#![^\n]{0,100}(?:python|node|ruby|perl|php|deno|bun)/.test(text);
      return reading.guessing(() => runText(shell, language ?? (isCode ? "code" : "shell"), { text }, scope, given));
    });
  return madeFrom([{ secret: readFile(scope, word).secret }, given, ...outputs]);
}
