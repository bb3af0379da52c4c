import type { Expanded } from "./expand.js";
import { pathsOf, readFile } from "./files.js";
import { type Flow, isForeign, madeFrom, NO_OUTPUT } from "./flow.js";
import { looksRemote } from "./hosts.js";
import { readCode } from "./inline-code.js";
import type { Scope, Shell } from "./scope.js";

export const CODE_FILE = /\.(?:py|[cm]?[jt]s|rb|pl|php)$/;

export type Language = "shell" | "code";

/** Runs text that a program was given, or that was piped into it. `given` is what that text has to work on. */
export function runText(shell: Shell, language: Language, text: Flow, scope: Scope, given: Flow | undefined): Flow {
  if (language === "shell") return shell.script(text, scope, given);
  if (!isForeign(text) && /^[\s\uffff]+$/.test(text.text) && text.text.trim() !== "")
    scope.reading.report({ kind: "computed", target: text.text });
  return readCode(shell, text, scope, given ?? NO_OUTPUT);
}

/**
 * Runs a file. The project's own files are trusted to do their job. One that was downloaded isn't, and one that the agent
 * wrote is read for what it plainly does. With no `language`, its name or its first line says which it is.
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
