import { execFileSync } from "node:child_process";
import { copyFileSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";

export const ROOT = fileURLToPath(new URL("..", import.meta.url));

/** Compiles the sources into the folder, as users get them, and returns the path of the command. */
export function buildInto(folder: string): string {
  const options = ["-p", "tsconfig.build.json", "--noCheck", "--outDir", join(folder, "dist")];
  execFileSync(join(ROOT, "node_modules/.bin/tsc"), options, { cwd: ROOT });
  copyFileSync(join(ROOT, "package.json"), join(folder, "package.json"));
  symlinkSync(join(ROOT, "node_modules"), join(folder, "node_modules"));
  symlinkSync(join(ROOT, "presets"), join(folder, "presets"));
  return join(folder, "dist/cli/src/main.js");
}
