import { randomBytes } from "node:crypto";
import { createReadStream } from "node:fs";
import { access, constants, type FileHandle, mkdir, open, readdir, rm, stat } from "node:fs/promises";
import { dirname, join } from "node:path";
import { createInterface } from "node:readline";
import { SerialQueue } from "../threads/serial-queue.js";

export interface StoreOptions {
  readonly folder: string;
  /** The limit on the size of all its files together. */
  readonly maxBytes: number;
  readonly retentionMillis: number;
}

interface OpenFile {
  readonly path: string;
  readonly handle: FileHandle;
  bytes: number;
}

/** Nothing else in the folder is read or deleted. */
const FILE_NAME = /^spans-\d{8}T\d{9}Z-[\da-f]{8}\.jsonl$/;
const MAX_FILE_BYTES = 64 * 2 ** 20;
const MAX_FILE_MILLIS = 3_600_000;

/**
 * Appends lines to a file, and starts a new file when that is large or old. It never adds to an earlier run's file,
 * whose last line a crash may have torn.
 */
export class SpanStore {
  readonly #options: StoreOptions;
  readonly #onDelete: () => void;
  readonly #queue = new SerialQueue();
  #file: OpenFile | undefined;
  #openedAt = 0;

  constructor(options: StoreOptions, onDelete: () => void) {
    this.#options = options;
    this.#onDelete = onDelete;
  }

  async prepare(): Promise<void> {
    await this.#makeFolder();
    await access(this.#options.folder, constants.R_OK | constants.W_OK);
    await this.prune();
  }

  /** Resolves once the line is on the disk. When it rejects, none of the line is left. */
  append(line: Uint8Array): Promise<void> {
    return this.#queue.take(async () => {
      const fileBytes = Math.min(MAX_FILE_BYTES, this.#options.maxBytes / 8);
      if (this.#file && this.#file.bytes + line.length > fileBytes) await this.#closeFile();
      if (!this.#file) {
        await this.#makeFolder();
        await this.#deleteOld(Math.max(fileBytes, line.length));
      }
      this.#file ??= await this.#openFile();
      const file = this.#file;
      try {
        await file.handle.appendFile(line);
        await file.handle.datasync();
        // Writes to a deleted file succeed, and are lost.
        if ((await file.handle.stat()).nlink === 0) throw new Error("its open file was deleted");
        if (file.bytes === 0) await syncFolder(this.#options.folder);
        file.bytes += line.length;
      } catch (error) {
        // After a failed sync the file's state is unknown, so the next line goes to a new one.
        await Promise.allSettled([file.bytes === 0 ? rm(file.path) : file.handle.truncate(file.bytes)]);
        await Promise.allSettled([this.#closeFile()]);
        throw error;
      }
    });
  }

  /** Ends a file that has been open for long, and deletes what is past the retention or the size. */
  prune(): Promise<void> {
    return this.#queue.take(async () => {
      const fileMillis = Math.min(MAX_FILE_MILLIS, this.#options.retentionMillis);
      if (this.#file && Date.now() - this.#openedAt > fileMillis) await this.#closeFile();
      await this.#deleteOld(0);
    });
  }

  /**
   * The lines of the newest files, oldest first: those within `millis` of the last write, until they hold `maxBytes`.
   */
  async *recent(millis: number, maxBytes: number): AsyncIterable<string> {
    const paths: string[] = [];
    let bytes = 0;
    const files = await this.#newestFirst();
    const since = (files[0]?.mtimeMs ?? 0) - millis;
    for (const { path, size, mtimeMs } of files) {
      if (mtimeMs < since || bytes >= maxBytes) break;
      paths.unshift(path);
      bytes += size;
    }
    for (const path of paths) yield* createInterface({ input: createReadStream(path) });
  }

  close(): Promise<void> {
    return this.#queue.take(() => this.#closeFile());
  }

  async #makeFolder(): Promise<void> {
    const made = await mkdir(this.#options.folder, { recursive: true, mode: 0o700 });
    if (made) await syncFolder(dirname(made));
  }

  async #openFile(): Promise<OpenFile> {
    // Names must sort in the order of writing, even within a millisecond.
    this.#openedAt = Math.max(Date.now(), this.#openedAt + 1);
    const now = new Date(this.#openedAt);
    const name = `spans-${now.toISOString().replace(/[-:.]/g, "")}-${randomBytes(4).toString("hex")}.jsonl`;
    const path = join(this.#options.folder, name);
    return { path, handle: await open(path, "ax", 0o600), bytes: 0 };
  }

  async #closeFile(): Promise<void> {
    const file = this.#file;
    this.#file = undefined;
    await file?.handle.close();
  }

  async #deleteOld(roomBytes: number): Promise<void> {
    const { maxBytes, retentionMillis } = this.#options;
    let bytes = roomBytes;
    for (const { path, size, mtimeMs } of await this.#newestFirst()) {
      bytes += size;
      if (path === this.#file?.path || (bytes <= maxBytes && Date.now() - mtimeMs <= retentionMillis)) continue;
      await rm(path, { force: true });
      this.#onDelete();
    }
  }

  async #newestFirst(): Promise<{ path: string; size: number; mtimeMs: number }[]> {
    const { folder } = this.#options;
    const names = (await readdir(folder)).filter((name) => FILE_NAME.test(name));
    const paths = names.sort().map((name) => join(folder, name));
    return Promise.all(
      paths.reverse().map((path) => stat(path).then(({ size, mtimeMs }) => ({ path, size, mtimeMs }))),
    );
  }
}

/** A new file survives a power cut only once its folder is synced. Windows can't do that. */
async function syncFolder(folder: string): Promise<void> {
  if (process.platform === "win32") return;
  const handle = await open(folder, "r");
  await handle.sync().finally(() => handle.close());
}
