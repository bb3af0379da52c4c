import { type ExecFileSyncOptions, execFileSync } from "node:child_process";
import { join } from "node:path";

export const ROOT = join(import.meta.dirname, "../..");
export const MAIN = join(ROOT, "dist/cli/src/main.js");

/** Runs the built command, and returns its standard output. */
export function spangate(args: readonly string[], options: ExecFileSyncOptions = {}): string {
  return execFileSync(process.execPath, [MAIN, ...args], { ...options, encoding: "utf8" });
}
