import { assign } from "../builtins.js";
import type { Expanded } from "../expand.js";
import { readFile, SECRET_FILE } from "../files.js";
import { type Flow, joined, madeFrom, type Taint, taintOf } from "../flow.js";
import { packageName } from "../packages.js";
import { type Language, runFile, runText } from "../run-code.js";
import type { Scope, Shell } from "../scope.js";
import { listedPaths } from "./output.js";
import { filesWith, type ProgramCall, type Use, wordsWith } from "./program-call.js";
import { runUnknown } from "./run-unknown.js";

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;

/** Follows the commands, scripts and code among a program's arguments, or else in its input. Returns their outputs. */
export function followInnerRuns(shell: Shell, call: ProgramCall, taken: Taint): Flow[] {
  const { effects, input, scope } = call;
  const language = effects.has("runsShell") ? "shell" : effects.has("runsCode") ? "code" : undefined;
  const outputs: Flow[] = [];
  let hasOwnScript = false;
  for (const use of call.uses) {
    const output = follow(shell, call, use, language, taken);
    if (output) outputs.push(output);
    // A file that a flag loads first, as with `node -r`, isn't the program's script.
    hasOwnScript ||= output !== undefined && (use.isOperand || !use.terms.includes("script"));
  }
  if (language && input && !hasOwnScript) outputs.push(runText(shell, language, input, scope.fork(), undefined));
  return outputs;
}

function follow(
  shell: Shell,
  call: ProgramCall,
  use: Use,
  language: Language | undefined,
  taken: Taint,
): Flow | undefined {
  const { terms, word, rest } = use;
  const input = call.input && { ...taken, text: call.input.text };
  if (terms.includes("command")) return runCommand(shell, call, use);
  if (terms.includes("line") || terms.includes("shell")) {
    const text = joined(withInputWords(call, terms.includes("line") ? rest : [word]), " ");
    return shell.script(text, innerScope(call, use), input);
  }
  if (terms.includes("code")) return runText(shell, "code", word, call.scope.fork(), madeFrom([taken]));
  if (!terms.includes("script") || STANDARD_INPUT.test(word.text)) return undefined;
  const output = runFile(shell, language ?? "code", word, innerScope(call, use), input);
  // The table doesn't say what a script does with its arguments, so they are judged like an unknown program's.
  const isProgram = language !== undefined && use.isOperand && rest.length > 0;
  return isProgram ? madeFrom([output, runUnknown(shell, [word, ...rest], call.scope, undefined)]) : output;
}

/**
 * The scope that a script runs in. `source` and `eval` use the shell's own. In `sh -c TEXT a b`, `a` is `$0` and `b` is
 * `$1`.
 */
function innerScope({ name, scope }: ProgramCall, { terms, rest, isOperand }: Use): Scope {
  if (name === "source" || name === "." || name === "eval") return scope;
  const inner = scope.fork();
  const words = isOperand && !terms.includes("line") ? rest : [];
  const [zero] = terms.includes("shell") ? words : [];
  inner.parameters = words.slice(zero ? 1 : 0);
  if (zero) inner.variables.set("0", zero);
  return inner;
}

function runCommand(shell: Shell, call: ProgramCall, { terms, rest }: Use): Flow {
  const { name, effects, input } = call;
  // `command cd` and `builtin export` change the shell itself.
  const scope = name === "command" || name === "builtin" ? call.scope : call.scope.fork();
  const start = rest.findIndex(({ text }) => !/^[A-Za-z_]\w*=/.test(text));
  for (const word of start < 0 ? rest : rest.slice(0, start)) {
    const equals = word.text.indexOf("=");
    assign(shell, word.text.slice(0, equals), { ...word, text: word.text.slice(equals + 1) }, scope);
  }
  if (start < 0) return madeFrom([effects.has("reveals") ? SECRET_FILE : undefined]);
  const words = rest.slice(start);
  const run = ([program, ...args]: readonly Expanded[]): Flow => {
    const named = program && terms.includes("package") ? { ...program, text: packageName(program.text) } : program;
    return shell.command(named ? [named, ...args] : [], scope, effects.has("appends") ? undefined : input);
  };
  const output = run(withInputWords(call, words));
  const others = [...withInputLines(call, words), ...withDelimitedItems(call, words)].map(run);
  return others.length > 0 ? madeFrom([output, ...others]) : output;
}

/** A command's words, with the paths or the input's words that `find` and `xargs` put in. */
function withInputWords(call: ProgramCall, words: readonly Expanded[]): readonly Expanded[] {
  const source = inputWordsOf(call);
  return source ? filledIn(call, words, source, unquoted(source.text).split(/\s+/).filter(Boolean)) : words;
}

/**
 * `xargs` may also pass a whole line as one word, which a shell then runs, as in `echo 'rm -r ~' | xargs -0 sh -c`.
 * Returns that command for each line that has several words.
 */
function withInputLines(call: ProgramCall, words: readonly Expanded[]): (readonly Expanded[])[] {
  const { effects, input, scope } = call;
  if (!input || !effects.has("appends")) return [];
  const runsText = ({ text }: Expanded): boolean =>
    /runsShell|runsCode/.test(scope.reading.context.table.program(text)?.does ?? "");
  if (!words.some(runsText)) return [];
  const lines = input.text.split("\n").filter((line) => /\S\s+\S/.test(line));
  scope.reading.spend(lines.length * joined(words, " ").text.length);
  return [...new Set([...lines, ...lines.map(unquoted)])].map((line) => filledIn(call, words, input, [line]));
}

/**
 * `xargs -d ,` splits its input at that character. The table doesn't single the flag out, so any such value is tried.
 */
function withDelimitedItems(call: ProgramCall, words: readonly Expanded[]): (readonly Expanded[])[] {
  const { effects, input, scope } = call;
  if (!input || !effects.has("appends")) return [];
  const delimiters = wordsWith(call, "text").filter(({ text }) => text.length === 1);
  scope.reading.spend(delimiters.length * (input.text.length + words.length));
  return delimiters
    .filter(({ text }) => input.text.includes(text))
    .map(({ text }) => filledIn(call, words, input, input.text.split(text).filter(Boolean)));
}

/** Without `-0` or `-d`, `xargs` takes the quotes off what it reads. */
function unquoted(text: string): string {
  return text.replace(/['"]/g, "");
}

/** Puts the items in place of `{}`, or else after the last word. */
function filledIn(call: ProgramCall, words: readonly Expanded[], source: Flow, items: readonly string[]): Expanded[] {
  const placeholder = wordsWith(call, "placeholder")[0]?.text || "{}";
  if (!words.some(({ text }) => text.includes(placeholder)))
    return [...words, ...items.map((text) => ({ ...source, text }))];
  return words.flatMap((word) => {
    const parts = word.text.split(placeholder);
    if (parts.length === 1) return word;
    call.scope.reading.spend(items.join(" ").length * parts.length);
    const texts = word.text === placeholder ? items : [parts.join(items.join(" "))];
    return texts.map((text) => ({ ...taintOf([word, source]), text }));
  });
}

function inputWordsOf(call: ProgramCall): Flow | undefined {
  const { effects, input, scope } = call;
  if (effects.has("lists")) return { text: listedPaths(call).join("\n") };
  if (!effects.has("appends")) return undefined;
  return input ?? madeFrom(filesWith(call, "read").map((word) => readFile(scope, word)));
}
