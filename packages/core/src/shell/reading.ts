import type { LeakFinding } from "../checks/call-checks.js";
import { LIMITS } from "../limits.js";
import type { Act } from "./acts.js";
import { type Flow, isComputed, NO_OUTPUT } from "./flow.js";
import { destinationOf } from "./hosts.js";
import type { ShellTable } from "./table.js";
import type { Workspace } from "./workspace.js";

/** What reading a command needs to know of its conversation. */
export interface ShellContext {
  readonly table: ShellTable;
  readonly workspace: Workspace;
  /** The private record that the text quotes, if any. */
  quoted(text: string): LeakFinding | undefined;
  /** Whether the user, or another trusted text, gave this URL. */
  isNamed(url: string): boolean;
}

/** Ends the reading of a command that is past a limit. */
export class TooMuchShell extends Error {}

/** Collects the acts of one call, and keeps the work of finding them within the limits. */
export class Reading {
  readonly context: ShellContext;
  readonly #acts = new Map<string, Act>();
  #work: number = LIMITS.shellWork;
  #depth = 0;
  #names = 0;
  #isGuessing = false;
  #optionalText: "none" | "kept" | "dropped" = "none";

  constructor(context: ShellContext) {
    this.context = context;
  }

  get acts(): Act[] {
    return [...this.#acts.values()];
  }

  report(act: Act): void {
    if (this.#isGuessing && isUnsure(act)) return;
    this.#acts.set(`${act.kind} ${act.sends} ${act.mayBeSeen} ${act.secret?.how} ${act.registry} ${act.target}`, act);
  }

  /** Text that the shell may leave out, as `${x:+a}` does if `x` isn't set. See `bothWays`. */
  optional(flow: Flow): Flow {
    if (this.#optionalText === "dropped") return NO_OUTPUT;
    this.#optionalText = "kept";
    return flow;
  }

  /** Reads a command with its optional text, and if it had any, once more without it. */
  bothWays(read: () => void): void {
    read();
    if (this.#optionalText === "kept") {
      this.#optionalText = "dropped";
      read();
    }
    this.#optionalText = "none";
  }

  /** A part of a name that no other file has, as `mktemp` makes one. */
  freshName(): string {
    return `${this.context.workspace.markCount}-${this.#names++}`;
  }

  /** Counts work, in characters read. */
  spend(characters: number): void {
    this.#work -= characters;
    if (this.#work < 0) throw new TooMuchShell();
  }

  nested<Result>(read: () => Result): Result {
    if (++this.#depth > LIMITS.shellDepth) throw new TooMuchShell();
    const result = read();
    this.#depth--;
    return result;
  }

  /**
   * Reads text that may not be a whole command, such as a string in Python code or a file that the agent wrote. Only
   * what it plainly does is reported, since any honest script is full of computed values.
   */
  guessing<Result>(read: () => Result): Result {
    const before = this.#isGuessing;
    this.#isGuessing = true;
    const result = read();
    this.#isGuessing = before;
    return result;
  }
}

/** Whether the act was reported only because something in it is computed or unknown. */
function isUnsure({ kind, target, secret, isUnsure = false }: Act): boolean {
  if (kind === "computed" || kind === "unparsed" || kind === "unfamiliar") return true;
  if (kind === "contacts") return !secret && isComputed(target) && !destinationOf(target);
  return isUnsure || (kind === "installs" && isComputed(target));
}
