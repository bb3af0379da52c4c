import { copyFileSync, cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { bundleHook } from "../../scripts/bundle-hook.js";
import { bundle } from "./bundle.js";

declare module "vitest" {
  export interface ProvidedContext {
    /** The path of the bundled command. */
    cli: string;
  }
}

const MAIN = "packages/cli/src/main.ts";
const WORKERS = [
  "packages/server/src/receiver/receiver-worker.ts",
  "packages/traces/src/local-shuffle/spangate-shuffle-worker.ts",
  "packages/analysis/src/threads/spangate-analysis-worker.ts",
];
const HOOK = "packages/cli/src/hook/run-hook.ts";

/** Runs once, before any test. The install tests run the command as it is shipped. */
export default async function buildCli(project: TestProject): Promise<() => void> {
  const folder = mkdtempSync(join(tmpdir(), "spangate-cli-"));
  // The command finds its version and its presets three folders up.
  copyFileSync(join(project.config.root, "package.json"), join(folder, "package.json"));
  cpSync(join(project.config.root, "presets"), join(folder, "presets"), { recursive: true });
  project.provide(
    "cli",
    bundle(join(project.config.root, MAIN), join(folder, "packages/cli/src"), {
      splitting: true,
      beside: WORKERS.map((worker) => join(project.config.root, worker)),
    }),
  );
  // The hook's bundle leaves out the libraries that it rarely needs.
  symlinkSync(join(project.config.root, "node_modules"), join(folder, "node_modules"));
  await bundleHook(join(project.config.root, HOOK), join(folder, "packages/cli/src"));
  return () => rmSync(folder, { recursive: true, force: true });
}
