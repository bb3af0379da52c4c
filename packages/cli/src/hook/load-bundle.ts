import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Script } from "node:vm";
import { CacheFile } from "./cache-file.js";

/**
 * V8 compiles a function when it first runs, and different events run different functions. So each of this many runs
 * adds what it compiled to the cache.
 */
const RUNS_THAT_SAVE = 24;

export interface Bundle<Exports> {
  readonly exports: Exports;
  /** Identifies the bundle by its content and its path. */
  readonly build: string;
  /** Call it after the work, so that the functions which the work ran are in the cache. */
  saveCompiledCode(): void;
}

/**
 * Loads what scripts/bundle-hook.ts made, with the code that earlier runs compiled. Node has such a cache of its own
 * only from version 22.
 */
export function loadBundle<Exports>(file: string, root: string): Bundle<Exports> {
  const source = readFileSync(file, "latin1");
  // The first line is a digest of the rest.
  const build = source.slice(0, source.indexOf("\n")) + file;
  const cache = new CacheFile(root, ["code", build, process.version, process.arch]);
  // The first byte counts the runs that have saved to the cache, and the rest is V8's compiled code.
  const cached = cache.read();
  const script = new Script(source, {
    filename: file,
    cachedData: cached && cached.length > 1 ? cached.subarray(1) : undefined,
  });
  const runs = script.cachedDataRejected ? 0 : (cached?.[0] ?? 0);
  return {
    exports: script.runInThisContext()(createRequire(file), file),
    build,
    saveCompiledCode() {
      // The first run also checks the policy, with much code that no later one needs. So it saves only the count.
      if (runs === 0) cache.write(Buffer.of(1));
      else if (runs < RUNS_THAT_SAVE) cache.write(Buffer.concat([Buffer.of(runs + 1), script.createCachedData()]));
    },
  };
}
