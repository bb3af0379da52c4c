import { execFileSync } from "node:child_process";
import { cpSync, mkdtempSync, rmSync, symlinkSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { bundle } from "../../support/bundle.js";

declare module "vitest" {
  export interface ProvidedContext {
    /** The folder of the package, built as it is shipped. */
    builtPackage: string;
    /** The path of the bundle of inside.ts. */
    insideNamespace: string;
  }
}

/** Runs once, before any test. The tests get a copy of the build, so that a later build can't change it under them. */
export default function build(project: TestProject): () => void {
  const { root } = project.config;
  const folder = mkdtempSync(join(tmpdir(), "spangate-agents-"));
  const built = join(folder, "spangate");
  execFileSync("npm", ["run", "build"], { cwd: root, stdio: "pipe" });
  for (const part of ["package.json", "dist", "presets"])
    cpSync(join(root, part), join(built, part), { recursive: true });
  symlinkSync(join(root, "node_modules"), join(built, "node_modules"));
  project.provide("builtPackage", built);
  project.provide("insideNamespace", bundle(join(import.meta.dirname, "inside.ts"), folder));
  return () => rmSync(folder, { recursive: true, force: true });
}
