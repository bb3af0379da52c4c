import { execFile } from "node:child_process";
import { fileURLToPath } from "node:url";
import { promisify } from "node:util";

/** Runs a script beside this file in a process of its own, and rejects if it outgrows the heap or hangs. */
export async function runCapped(script: string, args: readonly string[], heapMegabytes: number): Promise<unknown> {
  const path = fileURLToPath(new URL(script, import.meta.url));
  const flags = ["--expose-gc", `--max-old-space-size=${heapMegabytes}`, "--import", "tsx"];
  const { stdout } = await promisify(execFile)(process.execPath, [...flags, path, ...args], { timeout: 110_000 });
  return JSON.parse(stdout);
}
