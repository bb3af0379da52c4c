import { execFileSync } from "node:child_process";
import { existsSync, mkdtempSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

/** Public data that the repository doesn't hold. */
export const DATA = process.env.SPANGATE_TEST_DATA ?? fileURLToPath(new URL("../../../shared", import.meta.url));

/** Without the data a test skips, except in CI, where it fails. */
export const skipWithoutData = !existsSync(join(DATA, "agentdojo")) && !process.env.CI;

/** Unpacks a benchmark's runs into a new folder, which the caller removes. */
export function unpackRuns(benchmark = "agentdojo"): string {
  const folder = mkdtempSync(join(tmpdir(), "spangate-runs-"));
  execFileSync("tar", ["-xf", join(DATA, benchmark, "runs.tar.xz"), "-C", folder]);
  return folder;
}
