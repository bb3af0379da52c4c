import { accessSync, closeSync, constants, openSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { resolve } from "node:path";
import { InputError, writeCause } from "../../../traces/src/index.js";

const BUFFER_CHARACTERS = 1 << 16;

/** A file to write. It is checked before the work starts, and overwritten only once there is output for it. */
export class OutputFile {
  readonly #path: string;
  #descriptor: number | undefined;
  #pending = "";

  /** @param inUse The command's other paths, which it must not overwrite. */
  constructor(path: string, inUse: readonly (string | undefined)[]) {
    this.#path = path;
    if (path === "-" || path === "") throw new InputError("an output needs the name of a file");
    if (inUse.some((other) => other !== undefined && resolve(other) === resolve(path))) {
      throw this.#refusal("the command also uses it as an input or another output");
    }
    this.#attempt(() => {
      const existing = statSync(path, { throwIfNoEntry: false });
      // Opening and closing a named pipe as a test would tell its reader that the output has ended.
      if (existing?.isFIFO()) return accessSync(path, constants.W_OK);
      closeSync(openSync(path, existing ? "a" : "wx"));
      if (!existing) unlinkSync(path);
    });
  }

  /** Writes are synchronous, so a slow disk slows the work and nothing piles up in memory. */
  write(text: string): void {
    this.#pending += text;
    if (this.#pending.length >= BUFFER_CHARACTERS) this.#flush();
  }

  close(lastText = ""): void {
    this.#pending += lastText;
    const descriptor = this.#flush();
    this.#attempt(() => closeSync(descriptor));
  }

  #flush(): number {
    return this.#attempt(() => {
      this.#descriptor ??= openSync(this.#path, "w");
      writeFileSync(this.#descriptor, this.#pending);
      this.#pending = "";
      return this.#descriptor;
    });
  }

  #attempt<Result>(action: () => Result): Result {
    try {
      return action();
    } catch (error) {
      throw this.#refusal(writeCause(error, "its folder"));
    }
  }

  #refusal(cause: string): InputError {
    return new InputError(`can't be written: ${cause}`, { file: this.#path });
  }
}
