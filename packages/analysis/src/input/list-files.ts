import { type BigIntStats, readdirSync, statSync } from "node:fs";
import { join, resolve, sep } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { InputError, systemCause } from "./input-error.js";

export interface InputFile {
  /** `-` is standard input. */
  readonly path: string;
  /** Undefined for a pipe. */
  readonly bytes: number | undefined;
}

type OnSkip = (path: string, cause: string) => void;

/**
 * The files that the inputs stand for, each once, in an order that doesn't depend on the machine.
 *
 * @throws InputError for an input that names nothing, which is more likely a typing mistake than a bad file.
 */
export function listFiles(inputs: readonly string[], onSkip: OnSkip): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();

  const add = (path: string, stats: BigIntStats, named: boolean): void => {
    // Some network file systems give every file the inode 0.
    const identity = stats.ino === 0n ? resolve(path) : `${stats.dev}:${stats.ino}`;
    if (seen.has(identity)) return;
    seen.add(identity);
    if (stats.isFile()) files.push({ path, bytes: Number(stats.size) });
    else if (stats.isDirectory()) {
      const names = readdirSync(path).filter((name) => !name.startsWith("."));
      if (names.length === 0 && named) onSkip(path, "the folder holds no files");
      for (const name of names.sort()) addFound(join(path, name));
    }
    // A pipe that merely lies in a folder would never end.
    else if (named) files.push({ path, bytes: undefined });
  };
  const addFound = (path: string): void => {
    try {
      add(path, statSync(path, { bigint: true }), false);
    } catch (error) {
      onSkip(path, systemCause(error));
    }
  };

  for (const input of new Set(inputs)) {
    try {
      if (input === "-") files.push({ path: input, bytes: undefined });
      else add(input, statSync(input, { bigint: true }), true);
    } catch (error) {
      const pattern = input.replaceAll(sep, "/");
      if (input === "") throw new InputError("an input is an empty string; name a file, a folder, a glob or -");
      if (!isDynamicPattern(pattern)) throw new InputError(systemCause(error), { file: input });
      const matches = globSync(pattern, { onlyFiles: false, expandDirectories: false, absolute: isRooted(pattern) });
      if (matches.length === 0) throw new InputError("no file matches this pattern", { file: input });
      for (const match of matches.sort()) addFound(match);
    }
  }
  return files;
}

function isRooted(pattern: string): boolean {
  return /^(?:[a-z]:)?\//i.test(pattern);
}
