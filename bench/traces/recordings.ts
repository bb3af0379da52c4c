import { execFileSync } from "node:child_process";
import { join } from "node:path";
import { globSync } from "tinyglobby";
import { ROOT } from "../build.js";

/**
 * Has the demo record spangate's own spans into the folder, and lists those beside the recordings of other
 * instrumentation.
 */
export function recordings(command: string, folder: string): { own: string[]; foreign: string[]; policy: string } {
  execFileSync(process.execPath, [command, "demo", "--out", folder]);
  return {
    own: [join(folder, "demo-trace.jsonl")],
    foreign: globSync("*.jsonl", { cwd: join(ROOT, "test/fixtures/traces"), absolute: true }).sort(),
    policy: join(folder, "demo-policy.yaml"),
  };
}
