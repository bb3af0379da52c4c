import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import type { TestProject } from "vitest/node";
import { bundle } from "../../support/bundle.js";

declare module "vitest" {
  export interface ProvidedContext {
    /** The path of the bundle of inside.ts. */
    insideNamespace: string;
  }
}

/** Runs once, before any test. */
export default function build(project: TestProject): () => void {
  const folder = mkdtempSync(join(tmpdir(), "spangate-namespace-"));
  project.provide("insideNamespace", bundle(join(import.meta.dirname, "inside.ts"), folder));
  return () => rmSync(folder, { recursive: true, force: true });
}
