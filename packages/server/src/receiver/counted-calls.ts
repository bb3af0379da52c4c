import { appendFileSync, existsSync, readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import type { KeyRecord } from "../verdicts/coverage.js";
import { DigestSet, type DigestTable, digestOf, digestsIn, tableHas } from "./digest-set.js";
import { RECEIVER_LIMITS } from "./limits.js";

/** What one thread looked up in the record of counted calls, and added to it. Each field holds digests end to end. */
export interface CountedChanges {
  /** It looked for these and didn't find them. */
  readonly missed: Uint8Array;
  readonly added: Uint8Array;
}

/** Remembers what has been counted. It keeps two sets of digests, and drops the older when the newer is full. */
export class CountedCalls implements KeyRecord {
  readonly #path: string | undefined;
  readonly #generationKeys: number;
  #current = new DigestSet();
  #previous = new DigestSet();
  #unsaved: string[] = [];

  /** With a `folder`, the record survives a restart. Its files' names start with a dot, so `analyze` skips them. */
  constructor(folder?: string, generationKeys: number = RECEIVER_LIMITS.countedKeys) {
    this.#path = folder === undefined ? undefined : join(folder, ".counted");
    this.#generationKeys = generationKeys;
  }

  /** What a `CountedDraft` in another thread reads. */
  get tables(): readonly DigestTable[] {
    return [this.#current.table, this.#previous.table];
  }

  load(): void {
    if (this.#path === undefined) return;
    this.#current = readDigests(this.#path);
    this.#previous = readDigests(`${this.#path}.1`);
  }

  has(key: string): boolean {
    return this.#has(digestOf(key));
  }

  add(key: string): void {
    this.#add(digestOf(key));
  }

  /** Takes a draft's changes. It refuses them if something that the draft missed has been counted since. */
  commit({ missed, added }: CountedChanges): boolean {
    for (const digest of digestsIn(missed)) if (this.#has(digest)) return false;
    for (const digest of digestsIn(added)) this.#add(digest);
    return true;
  }

  /** Synchronous, so that no scrape sees a count that a restart would repeat. What fails is tried again next time. */
  save(): void {
    const path = this.#path;
    const full = this.#current.size >= this.#generationKeys;
    try {
      // A crash may have left half a line, so the new ones start with a line feed.
      if (path && this.#unsaved.length > 0) appendFileSync(path, `\n${this.#unsaved.join("\n")}`, { mode: 0o600 });
      this.#unsaved = [];
      if (path && full) renameSync(path, `${path}.1`);
    } finally {
      if (full) [this.#previous, this.#current, this.#unsaved] = [this.#current, new DigestSet(), []];
    }
  }

  #has(digest: Buffer): boolean {
    return tableHas(this.#current.table, digest) || tableHas(this.#previous.table, digest);
  }

  #add(digest: Buffer): void {
    if (this.#current.add(digest) && this.#path) this.#unsaved.push(digest.toString("base64url"));
  }
}

/** One thread's view of the record. What it adds counts only once `CountedCalls.commit` has taken its changes. */
export class CountedDraft implements KeyRecord {
  readonly #tables: readonly DigestTable[];
  readonly #missed: string[] = [];
  readonly #added = new Set<string>();

  constructor(tables: readonly DigestTable[]) {
    this.#tables = tables;
  }

  has(key: string): boolean {
    const digest = digestOf(key);
    const text = digest.toString("latin1");
    if (this.#added.has(text) || this.#tables.some((table) => tableHas(table, digest))) return true;
    this.#missed.push(text);
    return false;
  }

  add(key: string): void {
    this.#added.add(digestOf(key).toString("latin1"));
  }

  changes(): CountedChanges {
    // A short Buffer is a view of a pool, all of which would be copied to the other thread.
    const joined = (texts: readonly string[]): Uint8Array => new Uint8Array(Buffer.from(texts.join(""), "latin1"));
    return { missed: joined(this.#missed), added: joined([...this.#added]) };
  }
}

function readDigests(path: string): DigestSet {
  const digests = new DigestSet();
  const lines = existsSync(path) ? readFileSync(path, "latin1").match(/^[\w-]{16}$/gm) : undefined;
  for (const digest of digestsIn(Buffer.from(lines?.join("") ?? "", "base64url"))) digests.add(digest);
  return digests;
}
