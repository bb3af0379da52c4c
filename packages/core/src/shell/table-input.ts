// Spelled out, not inferred from the schema, so that no validator's types are part of the public API.

/**
 * What a program does, or how a flag or a case changes that. Each string lists roles or effects, separated by spaces.
 */
export interface ProgramUseInput {
  /** Effects, in addition to those that the program already has. */
  readonly does?: string | undefined;
  /** The operands' roles by position. The last one repeats. The default is `read`. */
  readonly operands?: string | readonly string[] | undefined;
  /** The last operand's role, if there are two or more. */
  readonly last?: string | undefined;
  /**
   * Stands in for its output inside `$(…)`, such as `/tmp/made#` for `mktemp`. `.` is the present folder, and `#` a new
   * number.
   */
  readonly prints?: string | undefined;
}

export interface ProgramInput extends ProgramUseInput {
  /** Another entry to start from, such as `npm` or `npm install`. */
  readonly like?: string | undefined;
  /** Names a list of `shell.packages`. Subcommands inherit it. */
  readonly registry?: string | undefined;
  /** A key lists a flag's spellings, as in `-o --output`. Subcommands inherit them. */
  readonly flags?:
    | Readonly<Record<string, string | (ProgramUseInput & { readonly value?: string | undefined })>>
    | undefined;
  /**
   * Each applies if an argument matches a pattern of `with`, and none matches one of `unless`. `*` is any text, and case
   * is ignored. A flag that takes a value is also tried as `FLAG VALUE`, in each of its spellings. `<computed>`
   * is a part that only running the command would show.
   */
  readonly cases?:
    | readonly (ProgramUseInput & {
        readonly with?: readonly string[] | undefined;
        readonly unless?: readonly string[] | undefined;
      })[]
    | undefined;
  /**
   * A key lists a subcommand's names, as in `install i add`, and may hold `*`. One that isn't listed leaves this entry
   * in force.
   */
  readonly commands?: Readonly<Record<string, ProgramInput>> | undefined;
}

/** What the gate knows of programs and files. The preset `shell` fills it, and docs/shell.md describes each key. */
export interface ShellInput {
  /** A key lists a program's names, as in `grep egrep fgrep`. */
  readonly programs?: Readonly<Record<string, ProgramInput>> | undefined;
  /** The role of the value of an environment variable or a `setting`. A key lists names, which may hold `*`. */
  readonly settings?: Readonly<Record<string, string>> | undefined;
  readonly secretVariables?: readonly string[] | undefined;
  readonly secretFiles?: readonly string[] | undefined;
  readonly protectedFiles?: readonly string[] | undefined;
  readonly disposableFiles?: readonly string[] | undefined;
  readonly codeFiles?: readonly string[] | undefined;
  readonly publicHosts?: readonly string[] | undefined;
  /** For each registry, the packages that need no origin. */
  readonly packages?: Readonly<Record<string, readonly string[]>> | undefined;
  /** For each thing that inline code may do, the words that show it. */
  readonly code?:
    | {
        readonly [Sign in "network" | "spawns" | "evaluates" | "decodes" | "writes" | "removes" | "environment"]?:
          | readonly string[]
          | undefined;
      }
    | undefined;
}
