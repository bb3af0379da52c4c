import { spawnSync } from "node:child_process";
import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { fileURLToPath } from "node:url";
import { expect, inject } from "vitest";

export const root = fileURLToPath(new URL("../..", import.meta.url));

/** Runs a command that must succeed, and returns all that it printed. */
export function run(cwd: string, command: string, ...args: string[]): string {
  const { status, stdout, stderr } = spawnSync(command, args, { cwd, encoding: "utf8" });
  expect(status, stdout + stderr).toBe(0);
  return stdout + stderr;
}

/** The path of the tarball, which pack-once.ts made for all the test files. */
export function pack(): string {
  return inject("tarball");
}

/** Makes an empty project in a new folder, and returns its path. */
export function createApp(name: string): string {
  const app = mkdtempSync(join(inject("installFolder"), `${name}-`));
  writeFileSync(join(app, "package.json"), '{ "type": "module" }');
  return app;
}

/** The package at the version that the other tests ran on. */
export function asTested(name: string): string {
  return `${name}@${JSON.parse(readFileSync(join(root, "node_modules", name, "package.json"), "utf8")).version}`;
}
