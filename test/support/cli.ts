import { mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { afterAll, inject } from "vitest";

/** Node's arguments for running the command, which build-cli.ts has bundled from its source. */
export const MAIN = [inject("cli")];

/** A folder that is removed after the test file, and a way to write into it. */
export function scratchFolder() {
  const folder = mkdtempSync(join(tmpdir(), "spangate-"));
  afterAll(() => rmSync(folder, { recursive: true }));
  const save = (name: string, text: string): string => {
    writeFileSync(join(folder, name), text);
    return join(folder, name);
  };
  return { folder, save };
}
