import type { Expanded } from "../expand.js";
import type { Flow } from "../flow.js";
import { looksRemote } from "../hosts.js";
import type { Scope } from "../scope.js";
import type { Term } from "../vocabulary.js";

/** One argument, and what the table says it is. */
export interface Use {
  readonly terms: readonly Term[];
  readonly word: Expanded;
  readonly isOperand: boolean;
  /**
   * For the roles `command` and `line`: this word and the rest of its command. For `script` and `shell`: the words
   * after it.
   */
  readonly rest: readonly Expanded[];
}

/** A program's arguments, read by its entry in the table. */
export interface Arguments {
  readonly uses: readonly Use[];
  readonly effects: ReadonlySet<Term>;
  readonly prints: string | undefined;
  readonly registry: string | undefined;
  /** Its subcommand is computed, so the table can't say what it does. */
  readonly isComputed: boolean;
}

/** One run of a program that the table knows. */
export interface ProgramCall extends Arguments {
  /** The program's name without its folder, and the whole command as text. */
  readonly name: string;
  readonly line: string;
  readonly scope: Scope;
  readonly input: Flow | undefined;
}

export function wordsWith({ uses }: Arguments, role: Term): Expanded[] {
  return uses.flatMap(({ terms, word }) => (terms.includes(role) ? word : []));
}

/** The local files with this role: `wordsWith`, less remote ones such as scp's `host:path`. */
export function filesWith({ uses }: Arguments, role: Term): Expanded[] {
  const isLocal = ({ terms, word }: Use): boolean => !(terms.includes("remote") && looksRemote(word.text));
  return uses.flatMap((use) => (use.terms.includes(role) && isLocal(use) ? use.word : []));
}
