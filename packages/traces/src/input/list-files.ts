import { type BigIntStats, readdirSync, statSync } from "node:fs";
import { isAbsolute, join, resolve, sep } from "node:path";
import { globSync, isDynamicPattern } from "tinyglobby";
import { InputError, systemCause } from "./input-error.js";
import { isCompanionFile, isOtherFile, otherFilesWarning } from "./other-files.js";

export interface InputFile {
  /** `-` is standard input. */
  readonly path: string;
  /** Undefined for a pipe. */
  readonly bytes: number | undefined;
}

type How = "named" | "matched" | "inFolder";
type OnSkip = (path: string | undefined, cause: string) => void;

/**
 * The files that the inputs stand for, each once, in an order that doesn't depend on the machine. Other files that
 * are found in a folder, such as a README, are left out with one warning.
 *
 * @throws InputError for an input that names nothing, which is more likely a typing mistake than a bad file.
 */
export function listFiles(inputs: readonly string[], onSkip: OnSkip): InputFile[] {
  const files: InputFile[] = [];
  const seen = new Set<string>();
  const others = new Map<string, string>();

  const add = (path: string, stats: BigIntStats, how: How): void => {
    const named = how === "named";
    // Some network file systems give every file the inode 0.
    const identity = stats.ino === 0n ? resolve(path) : `${stats.dev}:${stats.ino}`;
    if (seen.has(identity) || (!named && isCompanionFile(path))) return;
    if (how === "inFolder" && stats.isFile() && isOtherFile(path)) {
      others.set(identity, path);
      return;
    }
    others.delete(identity);
    seen.add(identity);
    if (stats.isFile()) files.push({ path, bytes: Number(stats.size) });
    else if (stats.isDirectory()) {
      const names = readdirSync(path).filter((name) => !name.startsWith("."));
      if (names.length === 0 && named) onSkip(path, "the folder holds no files");
      for (const name of names.sort()) addFound(join(path, name), "inFolder");
    }
    // A pipe is read only if it is named. One that is found in a folder might never end.
    else if (named) files.push({ path, bytes: undefined });
  };
  const addFound = (path: string, how: How): void => {
    try {
      add(path, statSync(path, { bigint: true }), how);
    } catch (error) {
      onSkip(path, systemCause(error));
    }
  };

  for (const input of new Set(inputs)) {
    try {
      if (input === "-") files.push({ path: input, bytes: undefined });
      else add(input, statSync(input, { bigint: true }), "named");
    } catch (error) {
      const pattern = input.replaceAll(sep, "/");
      if (input === "") throw new InputError("an input is an empty string; name a file, a folder, a glob or -");
      if (!isDynamicPattern(pattern)) throw new InputError(systemCause(error), { file: input });
      const matches = globSync(pattern, { onlyFiles: false, expandDirectories: false, absolute: isAbsolute(pattern) });
      if (matches.length === 0) throw new InputError("no file matches this pattern", { file: input });
      for (const match of matches.sort()) addFound(match, "matched");
    }
  }
  if (others.size > 0) onSkip(undefined, otherFilesWarning([...others.values()]));
  return files;
}
