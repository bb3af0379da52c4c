import { createHash } from "node:crypto";
import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { RECEIVER_LIMITS } from "./limits.js";

/** Remembers what has been counted, as digests in two generations, so that the oldest are forgotten first. */
export class CountedCalls {
  readonly #path: string | undefined;
  readonly #generationKeys: number;
  #current = new Set<string>();
  #previous = new Set<string>();
  #unsaved: string[] = [];

  /** In a folder it outlives the process. Its files are hidden, so `analyze` passes over them. */
  constructor(folder?: string, generationKeys: number = RECEIVER_LIMITS.countedKeys) {
    this.#path = folder === undefined ? undefined : join(folder, ".counted");
    this.#generationKeys = generationKeys;
  }

  load(): void {
    if (this.#path === undefined) return;
    const read = (path: string) => new Set(existsSync(path) ? readFileSync(path, "latin1").match(/^.{16}$/gm) : []);
    this.#current = read(this.#path);
    this.#previous = read(`${this.#path}.1`);
  }

  has(key: string): boolean {
    const hash = hashOf(key);
    return this.#current.has(hash) || this.#previous.has(hash);
  }

  add(key: string): void {
    const hash = hashOf(key);
    if (this.#current.has(hash)) return;
    this.#current.add(hash);
    this.#unsaved.push(hash);
  }

  /** Synchronous, so that no scrape sees a count that a restart would repeat. What fails is tried again next time. */
  save(): void {
    const path = this.#path;
    const full = this.#current.size >= this.#generationKeys;
    try {
      // The leading line feed ends a torn line.
      if (path && this.#unsaved.length > 0) appendFileSync(path, `\n${this.#unsaved.join("\n")}`, { mode: 0o600 });
      this.#unsaved = [];
      if (path && full) renameSync(path, `${path}.1`);
    } finally {
      if (full) [this.#previous, this.#current, this.#unsaved] = [this.#current, new Set(), []];
    }
  }
}

function hashOf(key: string): string {
  return createHash("sha256").update(key).digest().toString("base64url", 0, 12);
}
