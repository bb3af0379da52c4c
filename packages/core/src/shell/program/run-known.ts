import { reportDownloadsInReach } from "../downloaded-code.js";
import type { Expanded } from "../expand.js";
import { pathsOf, readFile, SECRET_FILE } from "../files.js";
import { type Flow, joined, type Taint, taintOf } from "../flow.js";
import { isLocalPackage, packageName } from "../packages.js";
import { runFile } from "../run-code.js";
import type { Scope, Shell } from "../scope.js";
import { applySetting, graveAmong } from "../settings.js";
import type { Program } from "../table.js";
import type { Term } from "../vocabulary.js";
import { followChanges } from "./changes.js";
import { followInnerRuns } from "./inner-runs.js";
import { followNetwork } from "./network.js";
import { outputOf } from "./output.js";
import { filesWith, type ProgramCall, wordsWith } from "./program-call.js";
import { readArguments } from "./read-arguments.js";

/** `@FILE`, `name=@FILE`, `name@FILE` or `name=<FILE`, with curl's `;type=` after it. */
const FILE_IN_DATA = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]+)/;
/** The roles of words that are the agent's own text, and so may quote a secret. A path only leads to one. */
const TEXT_ROLES: readonly Term[] = ["text", "data", "host", "remote", "package", "image", "setting"];

/** Follows a program that the table knows: what it reads, runs, sends and writes. Returns what it prints. */
export function runKnown(
  shell: Shell,
  program: Program,
  words: readonly Expanded[],
  outer: Scope,
  input: Flow | undefined,
): Flow {
  const { reading } = outer;
  const [{ text: path = "" } = {}, ...args] = words;
  const read = readArguments(reading.context.table, program, args);
  const scope = wordsWith(read, "folder").reduce((from, { text }) => from.fork(pathsOf(from, text || ".")), outer);
  const line = joined(words, " ").text;
  const call = { ...read, name: path.slice(path.lastIndexOf("/") + 1), line, scope, input };

  // The gate can't see what a decoded word says, and it may be a flag that runs code.
  const hidesFlags = program.flags.size > 0 && args.some(({ decoded }) => decoded);
  if (hidesFlags) reading.report({ kind: "foreign", target: line });
  const runsOwnCode = call.effects.has("runsCode") && call.uses.length > 0;
  if (call.effects.has("builds") || runsOwnCode) reportDownloadsInReach(scope, runsOwnCode ? [] : args);
  if (call.isComputed) reading.report({ kind: "computed", target: line });
  if (waitsForTyping(call, args)) reading.report({ kind: "computed", target: line });
  for (const kind of graveAmong(call.effects)) reading.report({ kind, target: line });
  for (const word of wordsWith(call, "setting")) {
    const [, name = "", text = ""] = /^([^=\s]*)[=\s]*(.*)$/s.exec(word.text) ?? [];
    applySetting(shell, name, { ...word, text }, scope);
  }

  const taken = takenBy(call);
  const hosts = followNetwork(call, taken);
  for (const word of wordsWith(call, "package")) {
    if (isLocalPackage(word.text)) runFile(shell, "code", word, scope.fork(), undefined);
    else
      reading.report({
        kind: "installs",
        target: packageName(word.text),
        registry: call.registry,
        secret: word.secret,
      });
  }
  const made = {
    ...taken,
    downloaded: taken.downloaded || call.effects.has("downloads") || hosts.length > 0,
    decoded: taken.decoded || call.effects.has("decodes"),
  };
  return followChanges(call, outputOf(call, made, followInnerRuns(shell, call, taken)), hosts);
}

/**
 * A shell or an interpreter with nothing to run waits for typed input. Codex can type into it later, and no hook sees
 * that.
 */
function waitsForTyping({ effects, input }: ProgramCall, args: readonly Expanded[]): boolean {
  const runsNothing = effects.has("runsShell") ? /^(?!--(?:version|help)$)-/ : /^(?:-[iqu]*|--interactive)$/;
  const runsInput = effects.has("runsShell") || effects.has("runsCode");
  return runsInput && !input && args.every(({ text }) => runsNothing.test(text));
}

/** All that goes into a program: its input, its arguments and the files that it reads. */
function takenBy(call: ProgramCall): Taint {
  const { uses, scope, effects, input } = call;
  const inData = wordsWith(call, "data").flatMap(({ text }) => FILE_IN_DATA.exec(text)?.[1] ?? []);
  const asUrl = wordsWith(call, "host").flatMap(({ text }) =>
    /^file:/i.test(text) ? text.replace(/^file:\/*/i, "/") : [],
  );
  const ownTexts = uses.flatMap(({ terms, word }) =>
    terms.some((term) => TEXT_ROLES.includes(term)) ? word.text : [],
  );
  const runsAnother = uses.some(({ terms }) => terms.includes("command") || terms.includes("line"));
  return taintOf([
    input,
    ...uses.map(({ word }) => word.pipe ?? word),
    ...[...filesWith(call, "read"), ...[...inData, ...asUrl].map((text) => ({ text }))].map((word) =>
      readFile(scope, word),
    ),
    { secret: scope.reading.context.quoted(ownTexts.join(" ")) },
    effects.has("reveals") && !runsAnother ? SECRET_FILE : undefined,
  ]);
}
