import { createHash } from "node:crypto";
import { join } from "node:path";
import { privateFolder, readPrivateFile, writePrivateFile } from "./private-files.js";

const CHECKSUM_BYTES = 32;

/** Work that one hook saves for the next. Losing it costs only time, so nothing here throws. */
export class CacheFile {
  readonly #root: string;
  readonly #name: string;

  /** `key` lists all that the content depends on. */
  constructor(root: string, key: readonly string[]) {
    this.#root = root;
    this.#name = checksumOf(key.join("\0")).toString("hex", 0, 16);
  }

  read(): Buffer | undefined {
    const bytes = readPrivateFile(join(this.#root, "cache", this.#name))?.bytes;
    const content = bytes?.subarray(CHECKSUM_BYTES);
    // V8 doesn't check compiled code for damage, and would crash on it at every call.
    return content && bytes?.subarray(0, CHECKSUM_BYTES).equals(checksumOf(content)) ? content : undefined;
  }

  write(content: Uint8Array): void {
    try {
      const folder = privateFolder(join(privateFolder(this.#root), "cache"));
      writePrivateFile(join(folder, this.#name), Buffer.concat([checksumOf(content), content]));
    } catch {
      // No need to report it: saving the session's state fails for the same cause, and that is reported.
    }
  }
}

function checksumOf(content: string | Uint8Array): Buffer {
  return createHash("sha256").update(content).digest();
}
