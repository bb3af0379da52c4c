import type { Function as ShellFunction } from "unbash";
import { type Flow, type Taint, taintOf, UNKNOWN } from "./flow.js";
import type { Reading } from "./reading.js";

/** If the shell may be in more folders than this, its folder counts as unknown. */
const MAX_FOLDERS = 8;

/** The state of a shell at one point of a command. */
export class Scope {
  readonly reading: Reading;
  /** Where the shell may be. */
  folders: readonly string[];
  /** A `cd` may have failed, and left the shell at the workspace's root. */
  mayBeAtRoot: boolean;
  readonly variables: Map<string, Flow>;
  readonly functions: Map<string, ShellFunction>;
  /** `$1`, `$2` and so on, if they are known. */
  parameters: readonly Flow[] | undefined;
  /**
   * The taint of every variable that the command didn't set itself. After `source .env`, any of them may be a secret.
   */
  environment: Taint;

  constructor(reading: Reading, folders: readonly string[], outer?: Scope) {
    this.reading = reading;
    this.folders = folders;
    this.mayBeAtRoot = outer?.mayBeAtRoot ?? true;
    this.variables = new Map(outer?.variables);
    this.functions = new Map(outer?.functions);
    this.parameters = outer?.parameters;
    this.environment = outer?.environment ?? {};
    reading.spend(10 * (1 + this.variables.size + this.functions.size));
  }

  /** A subshell, whose changes don't come back. */
  fork(folders = this.folders): Scope {
    return new Scope(this.reading, folders, this);
  }

  /** Reads something that may or may not run. A variable that it changes is unknown afterwards. */
  maybe<Result>(read: (scope: Scope) => Result): Result {
    const branch = this.fork();
    const result = read(branch);
    for (const [name, value] of branch.variables) {
      const before = this.variables.get(name);
      if (before !== value)
        this.variables.set(name, {
          ...taintOf([before, value]),
          text: before?.text === value.text ? value.text : UNKNOWN,
        });
    }
    for (const [name, body] of branch.functions) this.functions.set(name, body);
    if (branch.parameters !== this.parameters) this.parameters = undefined;
    this.environment = taintOf([this.environment, branch.environment]);
    this.mayBeAtRoot ||= branch.mayBeAtRoot;
    this.moveTo([...this.folders, ...branch.folders]);
    return result;
  }

  moveTo(folders: readonly string[]): void {
    const distinct = [...new Set(folders)];
    this.folders = distinct.length > MAX_FOLDERS ? [`/${UNKNOWN}`] : distinct;
  }
}

/**
 * Commands nest, so the code that reads a part of one has to call back into `ScriptReader`. This interface lets it do
 * so without an import cycle.
 */
export interface Shell {
  /** Reads shell text, and returns its output. */
  script(text: Flow, scope: Scope, input: Flow | undefined): Flow;
  /** Reads a program with its arguments, and returns its output. */
  command(words: readonly Flow[], scope: Scope, input: Flow | undefined): Flow;
}
