import { closeSync, mkdtempSync, openSync, readSync, rmSync, writeSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { InputError } from "../input/input-error.js";

const CAUSES: Readonly<Record<string, string>> = {
  ENOSPC: "the disk is full",
  EDQUOT: "the disk quota is used up",
  EFBIG: "a file has reached the size limit",
  ENOENT: "the folder doesn't exist",
  EACCES: "no permission",
  EROFS: "the file system is read-only",
};

/** A private file that is unlinked as soon as it is open, so the system frees it however the process ends. */
export class TemporaryFile {
  readonly #descriptor: number;
  #size = 0;

  constructor() {
    this.#descriptor = attempt(() => {
      const folder = mkdtempSync(join(tmpdir(), "spangate-spill-"));
      try {
        return openSync(join(folder, "runs"), "wx+", 0o600);
      } finally {
        rmSync(folder, { recursive: true });
      }
    });
  }

  get size(): number {
    return this.#size;
  }

  append(bytes: Uint8Array): void {
    for (let at = 0; at < bytes.length; ) {
      const written = attempt(() => writeSync(this.#descriptor, bytes, at, bytes.length - at, this.#size));
      at += written;
      this.#size += written;
    }
  }

  /** Fills the buffer with the bytes from `start` on. */
  read(into: Uint8Array, start: number): void {
    for (let at = 0; at < into.length; ) {
      const read = attempt(() => readSync(this.#descriptor, into, at, into.length - at, start + at));
      if (read === 0) throw refusal("a file is cut off");
      at += read;
    }
  }

  close(): void {
    closeSync(this.#descriptor);
  }
}

function attempt<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw refusal(CAUSES[code] ?? message);
  }
}

function refusal(cause: string): InputError {
  return new InputError(
    `input this large needs temporary files here, but ${cause}; set TMPDIR to a folder with room for twice the unzipped input`,
    { file: tmpdir() },
  );
}
