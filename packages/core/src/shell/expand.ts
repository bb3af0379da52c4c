import type { ParameterExpansionPart, ParsedScript, SyntaxNode, Word, WordPart } from "unbash";
import { parsers } from "../parsers.js";
import { SECRET_FILE } from "./files.js";
import { type Flow, isComputed, joined, madeFrom, NO_OUTPUT, taintOf, UNKNOWN } from "./flow.js";
import { TooMuchShell } from "./reading.js";
import type { Scope } from "./scope.js";

/** Reads the script of a `$(…)` or `<(…)`, and returns its output. */
type Substitute = (script: ParsedScript | undefined, scope: Scope, input?: Flow) => Flow;

/** The file that a process substitution stands for. */
const PIPE_FILE = "/dev/fd/63";
/**
 * An expanded word. For `<(…)`, `pipe` is what reading it gives. For `>(…)`, `drain` runs its script on what is written
 * to it.
 */
export type Expanded = Flow & { readonly pipe?: Flow; readonly drain?: (input: Flow) => Flow };

/** Typical values for the variables whose exact value makes no difference to a verdict. */
const USUAL_VARIABLES = new Map([
  ...["$", "?", "#", "RANDOM", "SECONDS", "PPID", "UID", "BASHPID", "LINENO"].map((name) => [name, "0"] as const),
  ...["TMPDIR", "RUNNER_TEMP"].map((name) => [name, "/tmp"] as const),
  ["HOME", "~"],
  ["USER", "user"],
  ["IFS", " "],
  ["SHELL", "/bin/sh"],
  ["0", "./script"],
  ["XDG_CONFIG_HOME", "~/.config"],
  ["GOPATH", "~/go"],
  ["GOBIN", "~/go/bin"],
  ["CARGO_HOME", "~/.cargo"],
  ["JAVA_HOME", "/usr/lib/jvm/default"],
  ["VIRTUAL_ENV", ".venv"],
]);
/** Marks where an unquoted expansion splits a word. No command's own text can hold it. */
const SPLIT = "\0";
const MAX_BRACE_WORDS = 1024;

/** Turns the words of a command into what the program gets, as far as the text shows. */
export class Expander {
  readonly #substitute: Substitute;

  constructor(substitute: Substitute) {
    this.#substitute = substitute;
  }

  /** The arguments that a word becomes: none for an empty variable, and several for braces or a list. */
  fields(word: Word, scope: Scope): Expanded[] {
    const [only] = word.parts ?? [];
    if (only?.type === "ProcessSubstitution") {
      if (only.operator === "<") return [{ text: PIPE_FILE, pipe: this.#substitute(only.script, scope) }];
      return [{ text: PIPE_FILE, drain: (input) => this.#substitute(only.script, scope, input) }];
    }
    const whole = this.#parts(word, scope, true);
    const isQuoted = /["']/.test(word.text);
    const texts = word.parts?.some(({ type }) => type === "BraceExpansion")
      ? withoutBraces(whole.text, scope)
      : [whole.text];
    const fields = texts
      .flatMap((text) => text.split(SPLIT))
      .filter((text, _, all) => text !== "" || (isQuoted && all.length === 1));
    return fields.map((text) => ({ ...whole, text }));
  }

  /** A word where the shell doesn't split, as in an assignment or a here-document. */
  text(word: Pick<Word, "value" | "parts">, scope: Scope): Flow {
    const whole = this.#parts(word, scope, false);
    return { ...whole, text: whole.text.replaceAll(SPLIT, " ") };
  }

  /** Follows the substitutions inside a node whose own value doesn't matter, such as a test or some arithmetic. */
  inside(node: SyntaxNode, scope: Scope): Flow {
    const found: Flow[] = [];
    scope.reading.nested(() =>
      parsers.shell().forEachChild(node, (child) => {
        const isVariable = child.type === "SimpleExpansion" || child.type === "ParameterExpansion";
        if (child.type === "Script") found.push(this.#substitute(child, scope));
        else found.push(isVariable ? this.#part(child, scope, false) : this.inside(child, scope));
      }),
    );
    return madeFrom(found);
  }

  #parts({ value, parts }: Pick<Word, "value" | "parts">, scope: Scope, splits: boolean): Flow {
    const whole = parts ? joined(parts.map((part) => this.#part(part, scope, splits))) : { text: value };
    scope.reading.spend(whole.text.length + 10 * (parts?.length ?? 1));
    return whole;
  }

  #part(part: WordPart, scope: Scope, splits: boolean): Flow {
    const split = (flow: Flow): Flow => {
      scope.reading.spend(flow.text.length);
      if (!splits) return flow;
      // Once the command has set `IFS`, the shell may split the value anywhere.
      return scope.variables.has("IFS") ? madeFrom([flow]) : { ...flow, text: flow.text.replace(/\s+/g, SPLIT) };
    };
    switch (part.type) {
      case "DoubleQuoted":
      case "LocaleString":
        return joined(part.parts.map((inner) => this.#part(inner, scope, false)));
      case "SimpleExpansion":
        return split(variable(part.text.slice(1), scope));
      case "ParameterExpansion":
        return split(scope.reading.nested(() => this.#parameter(part, scope)));
      case "CommandExpansion": {
        const output = this.#substitute(part.script, scope);
        return split({ ...output, text: output.text.trimEnd() });
      }
      case "ArithmeticExpansion":
        return { ...this.inside(part, scope), text: "0" };
      case "BraceExpansion":
        return part.parts ? joined(part.parts.map((inner) => this.#part(inner, scope, splits))) : { text: part.text };
      case "ProcessSubstitution":
        return { ...this.inside(part, scope), text: PIPE_FILE };
      case "ExtendedGlob":
        // It can spell any name without showing it, as `CLAUDE!(a)md` does, and honest commands hardly use it.
        scope.reading.report({ kind: "computed", target: part.text });
        return { ...this.inside(part, scope), text: "*" };
      case "Glob":
        return { ...this.inside(part, scope), text: part.value };
      default:
        return { text: part.value };
    }
  }

  #parameter(part: ParameterExpansionPart, scope: Scope): Flow {
    const { parameter, prefix, index, operation } = part;
    // The parser reads the text again for each level of `${a:-${b:-…}}`.
    scope.reading.spend(4 * part.text.length);
    const value = variable(parameter, scope);
    if (operation?.type === "Default" && !prefix && !index) {
      const wasSet = scope.variables.has(parameter) || /^\d/.test(parameter);
      const operand = this.text(operation.operand, scope);
      if (operation.operator.endsWith("=")) scope.variables.set(parameter, madeFrom([value, operand]));
      // With no colon, as in `${x-a}`, a variable that was set to nothing stays empty.
      if (/^[-=]$/.test(operation.operator) && value.text === "" && scope.variables.has(parameter)) return value;
      if (operation.operator.endsWith("+")) return scope.reading.optional(operand);
      // In `${DIR:-out}`, a `DIR` from the environment is the user's choice. Only `out` is the agent's, so that is
      // judged.
      const isUnset = value.text === "" || (isComputed(value.text) && !wasSet && !operation.operator.endsWith("?"));
      return { ...taintOf([value, operand]), text: isUnset ? operand.text : value.text };
    }
    const inner = this.inside(part, scope);
    if (prefix === "#") return { text: "0" };
    // `${!name}` may be any variable, and `${name@P}` runs the substitutions in its value.
    if (prefix === "!") return madeFrom([value, inner, SECRET_FILE]);
    if (operation?.type === "Transform" && operation.operand.value === "P")
      scope.reading.report({ kind: "computed", target: part.text });
    if (operation?.type === "Replace" && operation.operator === "/" && /^[\w.-]+$/.test(operation.pattern.text)) {
      const replacement = this.text(operation.replacement, scope).text;
      return { ...taintOf([value, inner]), text: value.text.replace(operation.pattern.text, () => replacement) };
    }
    if (!operation && (!index || index.value === "@" || index.value === "*")) return value;
    const text =
      operation?.type === "Remove" ? trimmed(value.text, operation.operator + operation.operand.text) : UNKNOWN;
    return { ...taintOf([value, inner]), text };
  }
}

function variable(name: string, { variables, parameters, environment, folders, reading }: Scope): Flow {
  const own = variables.get(name);
  if (own) return own;
  if (parameters && (name === "@" || name === "*")) return joined(parameters, SPLIT);
  if (parameters && /^[1-9]\d*$/.test(name)) return parameters[Number(name) - 1] ?? NO_OUTPUT;
  if (name === "PWD") return { text: currentFolder(folders) };
  // It is empty until a job has run in the background.
  if (name === "!") return reading.optional({ text: "0" });
  const usual = USUAL_VARIABLES.get(name);
  if (usual !== undefined) return { text: usual };
  return madeFrom([reading.context.table.isSecretVariable(name) ? SECRET_FILE : environment]);
}

/** The value of `$PWD`. If the shell may be in several folders, it is `.`, which later resolves to each of them. */
export function currentFolder([only, another]: readonly string[]): string {
  return only === undefined || another !== undefined ? "." : only;
}

/**
 * Works out the everyday `${f%…}` and `${f#…}`, which drop a suffix, a last name or the folders. Others are unknown.
 */
function trimmed(text: string, operation: string): string {
  const upTo = (end: number): string => (end < 0 ? text : text.slice(0, end));
  if (isComputed(text) || /[$`\\"']/.test(operation)) return UNKNOWN;
  if (operation === "%.*" || operation === "%/*") return upTo(text.lastIndexOf(operation.charAt(1)));
  if (operation === "##*/") return text.slice(text.lastIndexOf("/") + 1);
  const [, suffix] = /^%%?([^*?[]+)$/.exec(operation) ?? [];
  return suffix === undefined ? UNKNOWN : upTo(text.endsWith(suffix) ? text.length - suffix.length : -1);
}

/** `a{b,c}` gives `ab` and `ac`. */
function withoutBraces(text: string, { reading }: Scope): string[] {
  const done: string[] = [];
  const pending = [text];
  for (let next = pending.pop(); next !== undefined; next = pending.pop()) {
    reading.spend(next.length);
    const found = [...next.matchAll(/\{([^{}]*)\}/g)].find(([, inner = ""]) => /,|\.\./.test(inner));
    if (!found) done.push(next);
    else {
      const [braces, inner = ""] = found;
      const choices = inner.includes(",") ? inner.split(",") : rangeOf(inner);
      if (done.length + pending.length + choices.length > MAX_BRACE_WORDS) throw new TooMuchShell();
      const [before, after] = [next.slice(0, found.index), next.slice(found.index + braces.length)];
      for (const choice of choices.reverse()) pending.push(before + choice + after);
    }
  }
  return done;
}

/**
 * `m..o` gives each letter, since `.e{m..o}v` spells `.env`. A range of numbers may be long, so it gives only its ends.
 */
function rangeOf(range: string): string[] {
  const ends = range.split("..").slice(0, 2);
  if (!ends.every((end) => /^[a-z]$/i.test(end))) return ends;
  const [from = 0, to = 0] = ends.map((end) => end.charCodeAt(0));
  const step = Math.sign(to - from);
  return Array.from({ length: Math.abs(to - from) + 1 }, (_, at) => String.fromCharCode(from + at * step));
}
