import type { AndOr, Assignment, Command, CompoundList, ParsedScript, PipelineNode, Statement } from "unbash";
import { LIMITS } from "../limits.js";
import { parsers } from "../parsers.js";
import { assign, builtinNamed } from "./builtins.js";
import { reportDownloadNamed } from "./downloaded-code.js";
import { type Expanded, Expander } from "./expand.js";
import { type Flow, isComputed, isForeign, joined, madeFrom, NO_OUTPUT, taintOf } from "./flow.js";
import { runKnown } from "./program/run-known.js";
import { runUnknown } from "./program/run-unknown.js";
import { TooMuchShell } from "./reading.js";
import { withRedirects } from "./redirects.js";
import { CODE_FILE, runFile } from "./run-code.js";
import type { Scope, Shell } from "./scope.js";

type StandardInput = Flow | undefined;

/** What following one command costs, in the units of `Reading.spend`. An argument costs a tenth of that. */
const COMMAND_COST = 500;
const PARSE_COST = 4;
/** The most here-documents that one line may open. */
const MAX_HERE_DOCUMENTS = 200;

/** Walks a parsed command as a shell would run it, with what the text shows of each value. It runs nothing. */
export class ScriptReader implements Shell {
  readonly #expander = new Expander((script, scope, input) => this.#parsed(script, scope.fork(), input));
  /** A function that is never called here may be called by a later command, or by a trap. */
  readonly #uncalled = new Map<object, () => void>();

  /** Reads a tool's whole command. */
  whole(text: string, scope: Scope): Flow {
    const output = this.script({ text }, scope, undefined);
    for (const read of this.#uncalled.values()) read();
    return output;
  }

  script(source: Flow, scope: Scope, input: StandardInput): Flow {
    const { reading } = scope;
    const { text } = source;
    reading.spend(text.length + COMMAND_COST);
    if (opensTooMany(text)) throw new TooMuchShell();
    if (isForeign(source)) reading.report({ kind: "foreign", target: text });
    else if (isComputed(text)) reading.report({ kind: "computed", target: text });
    const output = this.#parsed(parsers.shell().parse(text), scope, input);
    return { ...output, secret: output.secret ?? source.secret };
  }

  command(words: readonly Expanded[], scope: Scope, input: StandardInput): Flow {
    const { reading } = scope;
    const [name, ...args] = words;
    if (!name) return NO_OUTPUT;
    reading.spend(COMMAND_COST + words.reduce((sum, { text }) => sum + text.length + COMMAND_COST / 10, 0));
    return reading.nested(() => {
      const builtin = builtinNamed(name.text);
      if (builtin) return builtin(this, args, scope, input);
      // A glob, such as `/usr/bin/cur?`, is a computed name too.
      if (isComputed(name.text) || isForeign(name) || /[*?]|\[.*\]/.test(name.text.slice(0, 4096))) {
        reading.report({ kind: isForeign(name) ? "foreign" : "computed", target: joined(words, " ").text });
        return madeFrom([...words, input]);
      }
      if (!name.text.includes("/")) reportDownloadNamed(scope, name.text);
      // As in `uv run x.py`, where the file has no folder before its name.
      const asFile =
        name.text.includes("/") || CODE_FILE.test(name.text)
          ? runFile(this, undefined, name, Object.assign(scope.fork(), { parameters: args }), input)
          : undefined;
      const program = reading.context.table.program(name.text);
      if (!program) return madeFrom([asFile, runUnknown(this, words, scope, input)]);
      const output = runKnown(this, program, words, scope, input);
      if (name.text === "source" || name.text === ".") {
        scope.environment = taintOf([scope.environment, output]);
        return NO_OUTPUT;
      }
      if (name.text === "printf" && args[0]?.text === "-v")
        scope.variables.set(args[1]?.text ?? "", madeFrom([output]));
      return output;
    });
  }

  #parsed(script: ParsedScript | undefined, scope: Scope, input: StandardInput): Flow {
    // The parser reads a nested script again when it is asked for, and each such reading is slow.
    scope.reading.spend(script ? PARSE_COST * (script.end - script.pos) : 0);
    const [error] = script?.errors ?? [];
    if (!script || error) scope.reading.report({ kind: "unparsed", target: error?.message ?? "a substitution" });
    return script ? this.#list(script, scope, input) : madeFrom([]);
  }

  #list({ commands }: Pick<CompoundList, "commands">, scope: Scope, input: StandardInput): Flow {
    const read = ({ command, background }: Statement): Flow =>
      this.#node(command, background ? scope.fork() : scope, input);
    return scope.reading.nested(() => together(commands.map(read)));
  }

  #node(node: PipelineNode | AndOr | CompoundList, scope: Scope, input: StandardInput): Flow {
    const maybe = (list: CompoundList): Flow => scope.maybe((branch) => this.#list(list, branch, input));
    // Twice, so that what one round leaves in a variable reaches the next.
    const repeated = (...lists: CompoundList[]): Flow =>
      scope.maybe((branch) => madeFrom([...lists, ...lists].map((list) => this.#list(list, branch, input))));
    switch (node.type) {
      case "Command":
        return this.#simple(node, scope, input);
      case "Pipeline":
        return this.#pipeline(node.commands, scope, input);
      case "AndOr":
        return this.#chain(node, scope, input);
      case "Redirected":
        return withRedirects(this.#expander, node.redirects, scope, input, (given) =>
          this.#node(node.command, scope, given),
        );
      case "CompoundList":
        return this.#list(node, scope, input);
      case "BraceGroup":
        return this.#list(node.body, scope, input);
      case "Subshell":
        return this.#list(node.body, scope.fork(), input);
      case "Coproc":
        return this.#node(node.body, scope.fork(), madeFrom([]));
      case "If": {
        const others = [
          node.then,
          ...node.elif.flatMap(({ clause, then }) => [clause, then]),
          ...(node.else ? [node.else] : []),
        ];
        return madeFrom([this.#list(node.clause, scope, input), ...others.map(maybe)]);
      }
      case "Case":
        for (const word of [node.word, ...node.items.flatMap(({ pattern }) => pattern)])
          this.#expander.text(word, scope);
        return madeFrom(node.items.map(({ body }) => maybe(body)));
      case "While":
        return repeated(node.clause, node.body);
      case "ArithmeticFor":
        for (const part of [node.initialize, node.test, node.update]) if (part) this.#expander.inside(part, scope);
        return repeated(node.body);
      case "For":
      case "Select": {
        const values = node.wordlist?.flatMap((word) => this.#expander.fields(word, scope)) ??
          scope.parameters ?? [madeFrom([])];
        const round = (branch: Scope, value: Flow): Flow => {
          assign(this, node.name.value, value, branch);
          return this.#list(node.body, branch, input);
        };
        return scope.maybe((branch) => madeFrom(values.map((value) => round(branch, value))));
      }
      case "Function":
        scope.functions.set(node.name.value, node);
        this.#uncalled.set(node, () =>
          this.#node(node.body, Object.assign(scope.fork(), { parameters: undefined }), undefined),
        );
        return NO_OUTPUT;
      default:
        this.#expander.inside(node, scope);
        return NO_OUTPUT;
    }
  }

  #pipeline(commands: readonly PipelineNode[], scope: Scope, input: StandardInput): Flow {
    let flow = input;
    for (const [at, command] of commands.entries()) {
      const given = flow;
      const read = (inner: Scope): Flow => this.#node(command, inner, given);
      // In zsh the last command of a pipeline runs in the shell itself.
      flow = commands.length === 1 ? read(scope) : at < commands.length - 1 ? read(scope.fork()) : scope.maybe(read);
    }
    return flow ?? NO_OUTPUT;
  }

  /** After `&&`, a command sees all that those before it did. After `||`, any of them may have been skipped. */
  #chain({ commands, operators }: AndOr, scope: Scope, input: StandardInput): Flow {
    const [first, ...others] = commands;
    const outputs = first ? [this.#node(first, scope, input)] : [];
    // Groups the commands that run or are skipped together. `a && b && c || d && e` gives `b c`, `d` and `e`.
    const runs: number[][] = [];
    for (const at of others.keys()) {
      if (at === 0 || operators[at] === "||" || operators[at - 1] === "||") runs.push([]);
      runs.at(-1)?.push(at);
    }
    for (const run of runs) {
      scope.maybe((branch) => {
        for (const at of run) {
          const [before, command] = [commands[at], others[at]];
          if (operators[at] === "&&" && before?.type === "Command" && before.name?.value === "cd")
            branch.mayBeAtRoot = false;
          if (command) outputs.push(this.#node(command, branch, input));
        }
      });
    }
    return together(outputs);
  }

  #simple({ name, prefix, args, redirects }: Command, scope: Scope, input: StandardInput): Flow {
    const words = [...(name ? [name] : []), ...args].flatMap((word): Expanded[] => {
      if (word.type === "Word") return this.#expander.fields(word, scope);
      const value = this.#assigned(word, scope);
      return [{ ...value, text: `${word.name}=${value.text}` }];
    });
    const assignments = prefix.filter((each) => each.type === "Assignment");
    const builtin = builtinNamed(words[0]?.text ?? "");
    // `IFS= read` and `HOME=/tmp/x cmd` hold only for that command.
    const own = assignments.length > 0 && words.length > 0 ? scope.fork() : scope;
    for (const assignment of assignments) assign(this, assignment.name, this.#assigned(assignment, own), own);
    return withRedirects(this.#expander, redirects, scope, input, (given, file) => {
      // As in `$(< FILE)`.
      if (words.length === 0) return file ? (given ?? NO_OUTPUT) : NO_OUTPUT;
      const called = scope.functions.get(words[0]?.text ?? "");
      if (!called) return this.command(words, builtin ? scope : own, given);
      this.#uncalled.delete(called);
      const { parameters } = own;
      own.parameters = words.slice(1);
      // The function's variables may be `local`, so one that it sets is unknown afterwards.
      const output = own.maybe((inner) => scope.reading.nested(() => this.#node(called.body, inner, given)));
      own.parameters = parameters;
      // The function's definition may have been skipped, and then the program of that name runs.
      return scope.reading.context.table.program(words[0]?.text ?? "")
        ? madeFrom([output, this.command(words, own, given)])
        : output;
    });
  }

  #assigned({ name, value, append, index }: Assignment, scope: Scope): Flow {
    const parts =
      value.type === "Word"
        ? [this.#expander.text(value, scope)]
        : value.elements.flatMap((word) => this.#expander.fields(word, scope));
    const whole = joined(parts, "\0");
    const before = scope.variables.get(name);
    if (index) return madeFrom([whole, before, this.#expander.text(index, scope)]);
    if (!append) return { ...whole, secret: whole.secret ?? scope.reading.context.quoted(whole.text) };
    return joined([before ?? madeFrom([]), whole], value.type === "Word" ? "" : "\0");
  }
}

/**
 * The parser reads a text once for each substitution or here-document that is open, so a long run of them is refused
 * unparsed.
 */
function opensTooMany(text: string): boolean {
  if (text.split("\n").some((line) => line.split("<<", MAX_HERE_DOCUMENTS + 2).length > MAX_HERE_DOCUMENTS + 1))
    return true;
  let open = 0;
  for (const [mark] of text.matchAll(/\$[({]|[<>]\(|[)}]/g)) {
    open = Math.max(0, open + (mark.length === 2 ? 1 : -1));
    if (open > 2 * LIMITS.shellDepth) return true;
  }
  return false;
}

/** The output of commands that run one after another. */
function together(outputs: readonly Flow[]): Flow {
  const printed = outputs.filter(({ text, secret }) => text !== "" || secret);
  const isMixed = printed.some((each) => each.isMixed || (isComputed(each.text) && !each.secret));
  return { ...joined(printed, "\n"), isMixed };
}
