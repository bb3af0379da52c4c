import { mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { buildInto } from "../build.js";

const folder = mkdtempSync(join(tmpdir(), "spangate-bench-"));
process.on("exit", () => rmSync(folder, { recursive: true }));
buildInto(folder);

/** A module as users get it. tsx names each function as it is made, a cost that the peers' code wouldn't share. */
export function importBuilt<Module>(path: string): Promise<Module> {
  return import(pathToFileURL(join(folder, "dist", path)).href);
}
