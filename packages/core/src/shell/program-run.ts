import { posix } from "node:path";
import { unescapeBackslashes } from "../text/escapes.js";
import { type Expanded, presentFolder } from "./expand.js";
import { changeFile, pathsOf, readFile, SECRET_FILE } from "./files.js";
import { type Flow, isForeign, joined, madeFrom, type Taint, taintOf, UNKNOWN } from "./flow.js";
import { looksRemote } from "./hosts.js";
import type { Invocation, Use } from "./invocation.js";
import { isLocalPackage, packageName } from "./packages.js";
import { applyDiff, applyPatch } from "./patch.js";
import { isWithin } from "./paths.js";
import { type Language, runFile, runText } from "./run-code.js";
import type { Scope, Shell } from "./scope.js";
import { applySetting, graveAmong } from "./settings.js";
import type { Term } from "./vocabulary.js";

const STANDARD_INPUT = /^(?:-|\/dev\/stdin|\/dev\/fd\/0|\/proc\/self\/fd\/0)$/;
/** `@FILE`, `name=@FILE`, `name@FILE` or `name=<FILE`, with curl's `;type=` after it. */
const FILE_IN_DATA = /^(?:[\w.[\]-]*=?@|[\w.[\]-]+=<)([^;]+)/;
/** The roles of words that are the agent's own text, and so may quote a secret. A path only leads to one. */
const SPOKEN: readonly Term[] = ["text", "data", "host", "remote", "package"];

/** Follows one run of a program that the table knows: what it reads, runs, sends and writes, and what it prints. */
export class ProgramRun {
  readonly #shell: Shell;
  readonly #invocation: Invocation;
  readonly #line: string;
  readonly #input: Flow | undefined;
  #scope: Scope;

  constructor(shell: Shell, invocation: Invocation, words: readonly Flow[], scope: Scope, input: Flow | undefined) {
    this.#shell = shell;
    this.#invocation = invocation;
    this.#line = joined(words, " ").text;
    this.#scope = scope;
    this.#input = input;
  }

  run(): Flow {
    const { reading } = this.#scope;
    for (const { word } of this.#with("folder")) this.#scope = this.#scope.fork(pathsOf(this.#scope, word.text || "."));
    for (const { word } of this.#with("setting")) {
      const [, name = "", text = ""] = /^([^=\s]*)[=\s]*(.*)$/s.exec(word.text) ?? [];
      applySetting(this.#shell, name, { ...word, text }, this.#scope);
    }
    if (this.#invocation.isComputed) reading.report({ kind: "computed", target: this.#line });
    for (const kind of graveAmong(this.#invocation.effects)) reading.report({ kind, target: this.#line });

    if (this.#does("patches"))
      applyPatch(
        [this.#input, ...this.#with("text").map(({ word }) => word)].map((flow) => flow?.text).join("\n"),
        this.#scope,
      );

    const taken = this.#take();
    const hosts = this.#contact(taken);
    this.#install(taken);
    const made = {
      ...taken,
      downloaded: taken.downloaded || this.#does("downloads") || hosts.length > 0,
      decoded: taken.decoded || this.#does("decodes"),
    };
    const output = this.#output(made, this.#runOthers(taken));
    return this.#change(output, hosts);
  }

  /** All that goes into it: its input, its arguments and the files that it reads. */
  #take(): Taint {
    const { uses } = this.#invocation;
    const read = this.#local("read").map(({ word }) => word.pipe ?? readFile(this.#scope, word));
    const inData = this.#with("data").flatMap(({ word }) => FILE_IN_DATA.exec(word.text)?.[1] ?? []);
    const asUrl = this.#with("host").flatMap(({ word }) => /^file:\/*(\/.*)/is.exec(word.text)?.[1] ?? []);
    const spoken = uses.filter(({ terms }) => terms.some((term) => SPOKEN.includes(term))).map(({ word }) => word.text);
    const reveals = this.#does("reveals") && this.#with("command").length + this.#with("line").length === 0;
    return taintOf([
      this.#input,
      ...uses.map(({ word }) => word.pipe ?? word),
      ...read,
      ...[...inData, ...asUrl].map((text) => readFile(this.#scope, { text })),
      { secret: this.#scope.reading.context.quoted(spoken.join(" ")) },
      reveals ? SECRET_FILE : undefined,
    ]);
  }

  /** Reports what it fetches and sends, and returns the hosts' URLs. */
  #contact({ secret }: Taint): string[] {
    const { reading, folders } = this.#scope;
    const { workspace } = reading.context;
    const remotes = this.#with("remote").filter(
      ({ word }) => looksRemote(word.text) || word.decoded || word.downloaded,
    );
    const hosts = [...this.#with("host"), ...remotes]
      .map(({ word }) => word.text)
      .filter((text) => !/^file:/i.test(text));
    const repositories = folders.map((folder) => (isWithin(folder, workspace.root) ? workspace.root : folder));
    const copies =
      this.#does("uploads") || this.#does("commits")
        ? repositories.flatMap((folder) => workspace.secretsIn(folder))
        : [];
    reading.spend(100 * copies.length);
    const sends = this.#does("sends") || this.#does("uploads") || this.#does("posts");
    const sent = secret ?? (this.#does("uploads") ? copies[0]?.[1].secret : undefined);
    for (const target of hosts) reading.report({ kind: "contacts", target, sends, secret: sent });
    if (this.#does("posts") || this.#does("uploads") || (this.#does("downloads") && secret))
      reading.report({ kind: "posts", target: this.#line, secret });
    if (this.#does("uploads"))
      for (const [target, copy] of copies) reading.report({ kind: "posts", target, secret: copy.secret });
    if (this.#does("commits") && secret)
      for (const folder of repositories) workspace.mark(`${folder}/.git/objects`, { secret });
    return hosts;
  }

  #install({ secret }: Taint): void {
    const { reading, folders } = this.#scope;
    const { registry } = this.#invocation;
    for (const { word } of this.#with("package")) {
      if (isLocalPackage(word.text)) runFile(this.#shell, "code", word, this.#scope.fork(), undefined);
      else if (word.text !== "") reading.report({ kind: "installs", target: packageName(word.text), registry, secret });
    }
    if (this.#does("builds") && folders.some((folder) => isForeign(reading.context.workspace.taintAt(folder))))
      reading.report({ kind: "foreign", target: this.#line });
  }

  /** Runs the commands, scripts and code among its arguments, or else its input, and returns their outputs. */
  #runOthers(taken: Taint): Flow[] {
    const language: Language | undefined = this.#does("runsShell")
      ? "shell"
      : this.#does("runsCode")
        ? "code"
        : undefined;
    const given = this.#input && { ...taken, text: this.#input.text };
    const outputs: Flow[] = [];
    let runsInput = language !== undefined;
    for (const { terms, word, rest, isOperand } of this.#invocation.uses) {
      const inner = (): Scope => this.#innerScope(isOperand ? rest : [], terms.includes("shell"));
      const count = outputs.length;
      if (terms.includes("command")) outputs.push(this.#runCommand(rest, terms.includes("package")));
      else if (terms.includes("line"))
        outputs.push(this.#shell.script(joined(this.#filled(rest), " "), inner(), given));
      else if (terms.includes("shell"))
        outputs.push(this.#shell.script(joined(this.#filled([word]), " "), inner(), given));
      else if (terms.includes("code")) outputs.push(runText(this.#shell, "code", word, inner(), madeFrom([taken])));
      else if (terms.includes("script") && !STANDARD_INPUT.test(word.text))
        outputs.push(runFile(this.#shell, language ?? "code", word, inner(), given));
      // A file that a flag loads first, as with `node -r`, isn't the program's script.
      if (outputs.length > count && (isOperand || !terms.includes("script"))) runsInput = false;
    }
    if (runsInput && language && this.#input)
      outputs.push(runText(this.#shell, language, this.#input, this.#scope.fork(), undefined));
    return outputs;
  }

  /** `source` and `eval` run in the shell itself. After `sh -c TEXT`, the first word is `$0`. */
  #innerScope(rest: readonly Flow[], skipsName: boolean): Scope {
    if (/^(?:source|\.|eval) /.test(this.#line)) return this.#scope;
    const scope = this.#scope.fork();
    scope.parameters = rest.slice(skipsName ? 1 : 0);
    if (skipsName && rest[0]) scope.variables.set("0", rest[0]);
    return scope;
  }

  #runCommand(words: readonly Expanded[], isPackage: boolean): Flow {
    // `command cd` and `builtin export` change the shell itself.
    const scope = /^(?:command|builtin) /.test(this.#line) ? this.#scope : this.#scope.fork();
    const start = words.findIndex(({ text }) => !/^[A-Za-z_]\w*=/.test(text));
    for (const word of start < 0 ? words : words.slice(0, start)) {
      const [name = ""] = word.text.split("=", 1);
      scope.variables.set(name, { ...word, text: word.text.slice(name.length + 1) });
      applySetting(this.#shell, name, scope.variables.get(name) ?? word, scope);
    }
    if (start < 0) return madeFrom([this.#does("reveals") ? SECRET_FILE : undefined]);
    const command = this.#filled(words.slice(start)).map((word, at) =>
      isPackage && at === 0 ? { ...word, text: packageName(word.text) } : word,
    );
    return this.#shell.command(command, scope, this.#does("appends") ? undefined : this.#input);
  }

  /** A command's words with the paths or the input that `find` and `xargs` put in. */
  #filled(words: readonly Expanded[]): readonly Expanded[] {
    const source = this.#does("lists")
      ? this.#listed()
      : this.#does("appends")
        ? (this.#input ?? madeFrom(this.#local("read").map(({ word }) => readFile(this.#scope, word))))
        : undefined;
    if (!source) return words;
    const placeholder = this.#with("placeholder")[0]?.word.text || "{}";
    const items = source.text.split(/\s+/).filter(Boolean);
    this.#scope.reading.spend(source.text.length * words.length);
    if (!words.some(({ text }) => text.includes(placeholder)))
      return [...words, ...items.map((text) => ({ ...source, text }))];
    return words.flatMap((word) => {
      if (!word.text.includes(placeholder)) return word;
      const parts = word.text.split(placeholder);
      this.#scope.reading.spend(
        (word.text.length + source.text.length * parts.length) * Math.min(items.length, parts.length),
      );
      const texts = word.text === placeholder ? items : [parts.join(items.join(" "))];
      return texts.map((text) => ({ ...taintOf([word, source]), text }));
    });
  }

  /** Globs for the paths that it lists. */
  #listed(): Flow {
    const operands = this.#invocation.uses.filter(({ isOperand, terms }) => isOperand && !terms.includes("match"));
    const files = operands.filter(({ terms }) => terms.includes("read"));
    const isPath = ({ word }: Use): boolean => /^[^\s()!]+$/.test(word.text);
    const folders = (files.length > 0 ? files : operands).filter(isPath).map(({ word }) => word.text);
    const names = this.#with("match").map(({ word }) => word.text);
    this.#scope.reading.spend((1 + folders.join().length) * (1 + names.join().length));
    const paths = (folders.length > 0 ? folders : ["."]).flatMap((folder) =>
      (names.length > 0 ? names : ["*"]).map((name) => `${folder}/${name}`),
    );
    return { ...taintOf(operands.map(({ word }) => word)), text: paths.join("\n") };
  }

  #output(made: Taint, others: readonly Flow[]): Flow {
    const { prints, uses } = this.#invocation;
    const [other, another] = others;
    if (this.#does("counts")) return { text: "0" };
    if (other)
      return another || this.#does("lists")
        ? madeFrom(others)
        : { ...taintOf([other, { downloaded: made.downloaded && !this.#input?.downloaded }]), text: other.text };
    if (prints !== undefined)
      return { secret: made.secret, text: prints === "." ? presentFolder(this.#scope.folders) : prints };
    if (this.#does("lists")) return this.#listed();
    if (this.#does("echoes"))
      return {
        ...made,
        text: echoed(
          this.#line,
          uses.flatMap(({ isOperand, word }) => (isOperand ? word.text : [])),
        ),
      };
    const passesInput = this.#does("filters") && this.#local("read").every(({ word }) => word.text === "-");
    // `grep` and `head` may drop a line that a later one depends on, such as the start of a quote.
    const isKept =
      passesInput && (/^(?:\S*\/)?(?:cat|tee)(?: |$)/.test(this.#line) || !/["'`#\\]|<</.test(this.#input?.text ?? ""));
    return { ...made, text: (isKept ? this.#input?.text : undefined) ?? UNKNOWN };
  }

  /** Reports the files that it writes and removes, and returns its output. */
  #change(output: Flow, hosts: readonly string[]): Flow {
    const scope = this.#scope;
    const { reading } = scope;
    // What the user asked to clone or fetch is theirs to build, as the project's own files are.
    const isNamed = hosts.length > 0 && this.#with("remote").length > 0 && hosts.every(reading.context.isNamed);
    const content = isNamed ? { ...output, downloaded: false } : output;
    const sources = [...this.#local("read"), ...this.#with("link")].map(({ word }) => word.text);
    const saved = this.#does("saves")
      ? [...hosts, ...this.#with("remote").map(({ word }) => word.text)].map(savedName)
      : [];
    const writes = this.#local("write").map(({ word }) => word);
    const drained = writes.flatMap(({ drain }) => drain?.(content) ?? []);
    const isUnpacking = this.#does("unpacks");
    for (const word of writes.filter(({ text, drain }) => text !== "-" && !drain)) {
      const inside = [...sources.map((source) => posix.basename(source)), ...saved].map(
        (name) => `${word.text}/${name}`,
      );
      // Only what lands in a folder such as `/tmp` is marked, and not the folder.
      const isFolder = inside.length > 0 && !isUnpacking && this.#isSharedFolder(word.text);
      if (!isFolder) changeFile(scope, word, "write", content);
      for (const text of inside) changeFile(scope, { text }, "write", content);
      this.#link([word.text, ...inside].slice(isFolder ? 1 : 0));
    }
    if (writes.length === 0) for (const text of saved) changeFile(scope, { text }, "write", content);
    if (isUnpacking) {
      const written = sources
        .flatMap((source) => pathsOf(scope, source))
        .map((path) => reading.context.workspace.textAt(path));
      applyDiff([this.#input?.text, ...written].join("\n"), scope);
    }
    if (isUnpacking && isForeign(content)) {
      // An archive may hold any name, such as `.git/hooks/pre-commit`.
      const folders = writes.length > 0 ? writes.flatMap(({ text }) => pathsOf(scope, text)) : scope.folders;
      if (folders.includes(reading.context.workspace.root)) reading.report({ kind: "foreign", target: this.#line });
      else for (const folder of folders) reading.context.workspace.mark(folder, content);
    }
    const listed = (word: Flow): Flow[] =>
      this.#does("lists")
        ? this.#listed()
            .text.split("\n")
            .map((text) => ({ text }))
        : [word];
    for (const { word } of this.#local("edit"))
      changeFile(scope, word, "edit", { ...content, downloaded: false, text: this.#input?.text ?? UNKNOWN });
    for (const word of this.#local("remove")
      .slice(0, this.#does("lists") ? 1 : undefined)
      .flatMap((use) => listed(use.word)))
      changeFile(scope, word, "remove");
    return drained.length > 0 ? madeFrom([output, ...drained]) : output;
  }

  #isSharedFolder(text: string): boolean {
    const { root } = this.#scope.reading.context.workspace;
    return text.endsWith("/") || pathsOf(this.#scope, text).some((path) => isWithin(root, path) || path === "/tmp");
  }

  #link(names: readonly string[]): void {
    const { workspace } = this.#scope.reading.context;
    for (const { word } of this.#with("link")) {
      for (const path of names.flatMap((name) => pathsOf(this.#scope, name).slice(0, this.#scope.folders.length))) {
        // A relative link starts from its own folder.
        const link = pathsOf(this.#scope.fork([posix.dirname(path)]), word.text).at(-1);
        if (link !== path) workspace.mark(path, { link });
      }
    }
  }

  #does(effect: Term): boolean {
    return this.#invocation.effects.has(effect);
  }

  #with(role: Term): Use[] {
    return this.#invocation.uses.filter(({ terms }) => terms.includes(role));
  }

  /** Without the words that turned out to name another machine. */
  #local(role: Term): Use[] {
    return this.#with(role).filter(({ terms, word }) => !(terms.includes("remote") && looksRemote(word.text)));
  }
}

/** What `echo` or `printf` prints. A format with more than `%s` and a line end is unknown. */
function echoed(line: string, operands: readonly string[]): string {
  if (!/^(?:\S*\/)?printf /.test(line)) return unescapeBackslashes(operands.join(" "));
  const [format = "", ...values] = operands;
  const parts = unescapeBackslashes(format).split("%s");
  if (parts.some((part) => part.includes("%"))) return UNKNOWN;
  if (parts.length === 2 && format.length < 100) return values.map((value) => parts.join(value)).join("");
  return (
    parts.map((part, at) => (at === 0 ? part : (values[at - 1] ?? "") + part)).join("") +
    (values.length >= parts.length ? UNKNOWN : "")
  );
}

function savedName(url: string): string {
  return posix.basename(url.replace(/[?#].*/s, "")).replace(/^.*:|\.git$/g, "") || "index.html";
}
