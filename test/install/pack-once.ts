import { execFileSync } from "node:child_process";
import { mkdtempSync, readdirSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";

declare module "vitest" {
  export interface ProvidedContext {
    /** A temporary folder for the tarball and the apps, which is removed after the last test file. */
    installFolder: string;
    tarball: string;
  }
}

/** Runs before any install test. `npm pack` rebuilds dist, so test files that each packed could break one another. */
export default function packOnce(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "spangate-install-"));
  execFileSync("npm", ["pack", "--pack-destination", folder], { cwd: project.config.root, stdio: "pipe" });
  const [tarball = ""] = readdirSync(folder);
  project.provide("installFolder", folder);
  project.provide("tarball", join(folder, tarball));
  return () => rmSync(folder, { recursive: true, force: true });
}
