import { keptIn, own } from "../collections.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import { ConfigError, type ConfigProblem } from "../policy/config-error.js";
import { PathList } from "./path-list.js";
import type { ProgramInput, ProgramUseInput, ShellInput } from "./table-input.js";
import { type CodeSign, type Term, wordsOf } from "./vocabulary.js";

export type Flag = ProgramUseInput & { readonly value?: string | undefined; readonly spellings: readonly string[] };

/** A program's or a subcommand's entry, with what it is `like` and what it inherits filled in. */
export interface Program extends Omit<ProgramInput, "like" | "flags"> {
  readonly flags: ReadonlyMap<string, Flag>;
}

/** Deeper than any honest chain of `like`, so reaching it means a circle. */
const MAX_LIKES = 16;

/** A policy's `shell` key, ready for look-ups. */
export class ShellTable {
  readonly secretFiles: PathList;
  readonly protectedFiles: PathList;
  readonly disposableFiles: PathList;
  readonly codeFiles: PathList;
  readonly #input: ShellInput;
  readonly #entries = new Map<string, ProgramInput>();
  readonly #compiled = new Map<Program | undefined, Map<ProgramInput, Program>>();
  readonly #settings: (readonly [pattern: string, terms: string])[];

  constructor(input: ShellInput) {
    this.#input = input;
    this.secretFiles = new PathList(input.secretFiles);
    this.protectedFiles = new PathList(input.protectedFiles);
    this.disposableFiles = new PathList(input.disposableFiles);
    this.codeFiles = new PathList(input.codeFiles);
    this.#settings = Object.entries(input.settings ?? {}).flatMap(([names, terms]) =>
      wordsOf(names.toLowerCase()).map((name) => [name, terms] as const),
    );
    for (const [names, entry] of Object.entries(input.programs ?? {}))
      for (const name of wordsOf(names.toLowerCase())) this.#entries.set(name, entry);
  }

  /** @throws ConfigError for a `like` that names no entry. */
  check(source: string): void {
    const problems = this.#problemsIn(this.#input.programs, "shell.programs");
    if (problems.length > 0) throw new ConfigError(source, problems);
  }

  /** `/usr/bin/Python3.12` takes the entry of `python3.12`, else of `python3` or `python`. */
  program(path: string): Program | undefined {
    const name = path
      .slice(path.lastIndexOf("/") + 1)
      .toLowerCase()
      .replace(/\.(?:exe|cmd)$/, "");
    if (name.length > 100) return undefined;
    const names = [name, name.replace(/(?:\.\d+)+$/, ""), name.replace(/[-@]?[\d.]+$/, "")];
    const entry = names.map((each) => this.#entries.get(each)).find(Boolean);
    return entry && this.#compile(entry, undefined);
  }

  subcommand(parent: Program, name: string): Program | undefined {
    const entry = commandIn(parent, name);
    return entry && this.#compile(entry, parent);
  }

  /** What the value of a variable or another setting is. A later entry wins. */
  setting(name: string, value: string): string | undefined {
    const [key, pair] = [name.toLowerCase(), `${name}=${value}`.toLowerCase()];
    return this.#settings.findLast(([pattern]) => matchesWildcard(pattern, pattern.includes("=") ? pair : key))?.[1];
  }

  isSecretVariable(name: string): boolean {
    return isListed(this.#input.secretVariables, name);
  }

  isPublicHost(host: string): boolean {
    return isListed(this.#input.publicHosts, host);
  }

  isCommonPackage(registry: string | undefined, name: string): boolean {
    return registry !== undefined && !name.includes("..") && isListed(own(this.#input.packages, registry), name);
  }

  signsOf(sign: CodeSign): readonly string[] {
    return this.#input.code?.[sign] ?? [];
  }

  #compile(entry: ProgramInput, parent: Program | undefined): Program {
    return keptIn(
      keptIn(this.#compiled, parent, () => new Map()),
      entry,
      () => {
        const { flags = {}, ...rest } = this.#withLike(entry, 0) ?? entry;
        const spelled = Object.entries(flags).flatMap(([names, flag]) => {
          const spellings = wordsOf(names);
          return spellings.map(
            (name) => [name, { ...(typeof flag === "string" ? { value: flag } : flag), spellings }] as const,
          );
        });
        const inherited = { registry: parent?.registry, operands: parent?.operands };
        return { ...inherited, ...rest, flags: new Map([...(parent?.flags ?? []), ...spelled]) };
      },
    );
  }

  /** The entry merged over the one that its `like` names. Undefined if that is missing, or if the chain is a circle. */
  #withLike(entry: ProgramInput, depth: number): ProgramInput | undefined {
    if (entry.like === undefined) return entry;
    if (depth > MAX_LIKES) return undefined;
    const [name = "", ...commands] = wordsOf(entry.like);
    const named = this.#entries.get(name);
    let base = named && this.#withLike(named, depth + 1);
    for (const command of commands) {
      const inner = base && commandIn(base, command);
      const whole = inner && this.#withLike(inner, depth + 1);
      const { registry, operands, flags } = base ?? {};
      base = whole && {
        ...(registry && { registry }),
        ...(operands && { operands }),
        ...whole,
        flags: { ...flags, ...whole.flags },
      };
    }
    if (!base) return undefined;
    return {
      ...base,
      ...entry,
      like: undefined,
      flags: { ...base.flags, ...entry.flags },
      cases: [...(base.cases ?? []), ...(entry.cases ?? [])],
      commands: (base.commands ?? entry.commands) && { ...base.commands, ...entry.commands },
    };
  }

  #problemsIn(entries: ShellInput["programs"], key: string): ConfigProblem[] {
    return Object.entries(entries ?? {}).flatMap(([names, entry]) => {
      const message = `${JSON.stringify(entry.like)} names no entry, or leads back to this one`;
      const problems = this.#withLike(entry, 0) ? [] : [{ key: `${key}.${names}.like`, message }];
      return [...problems, ...this.#problemsIn(entry.commands, `${key}.${names}.commands`)];
    });
  }
}

export function termsOf(text: string | undefined): Term[] {
  return wordsOf(text ?? "") as Term[];
}

/** The last entry with this very name, or else the first whose pattern matches. */
function commandIn({ commands = {} }: Pick<ProgramInput, "commands">, name: string): ProgramInput | undefined {
  const entries = Object.entries(commands).map(([names, entry]) => [wordsOf(names), entry] as const);
  const exact = entries.findLast(([names]) => names.includes(name));
  return (exact ?? entries.find(([names]) => names.some((pattern) => matchesWildcard(pattern, name))))?.[1];
}

function isListed(patterns: readonly string[] = [], written: string): boolean {
  const name = written.toLowerCase();
  const matches = (pattern: string): boolean => matchesWildcard(pattern.toLowerCase(), name);
  return patterns.some(matches) && !patterns.some((pattern) => pattern.startsWith("!") && matches(pattern.slice(1)));
}
