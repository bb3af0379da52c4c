import { appendFileSync, closeSync, mkdtempSync, openSync, readSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { WorkError, writeCause } from "../input/input-error.js";

/** A private file that is unlinked as soon as it is open, so the system frees it however the process ends. */
export class TemporaryFile {
  /** Any thread of the process can read the file by this number, with `readTemporary`. */
  readonly descriptor: number;
  #size = 0;

  constructor() {
    this.descriptor = attempt(() => {
      const folder = mkdtempSync(join(tmpdir(), "spangate-spill-"));
      try {
        return openSync(join(folder, "runs"), "ax+", 0o600);
      } finally {
        rmSync(folder, { recursive: true });
      }
    });
  }

  get size(): number {
    return this.#size;
  }

  append(bytes: Uint8Array): void {
    attempt(() => appendFileSync(this.descriptor, bytes));
    this.#size += bytes.length;
  }

  /** Fills the buffer with the bytes from `start` on. */
  read(into: Uint8Array, start: number): void {
    readTemporary(this.descriptor, into, start);
  }

  close(): void {
    closeSync(this.descriptor);
  }
}

export function readTemporary(descriptor: number, into: Uint8Array, start: number): void {
  for (let at = 0; at < into.length; ) {
    const read = attempt(() => readSync(descriptor, into, at, into.length - at, start + at));
    if (read === 0) throw refusal("a file is cut off");
    at += read;
  }
}

function attempt<Result>(action: () => Result): Result {
  try {
    return action();
  } catch (error) {
    throw refusal(writeCause(error, "the folder"));
  }
}

function refusal(cause: string): WorkError {
  return new WorkError(
    `input this large needs temporary files here, but ${cause}; set TMPDIR to a folder with room for twice the unzipped input`,
    { file: tmpdir() },
  );
}
