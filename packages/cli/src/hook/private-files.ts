import {
  closeSync,
  constants,
  fstatSync,
  lstatSync,
  mkdirSync,
  openSync,
  readFileSync,
  renameSync,
  type Stats,
  writeFileSync,
} from "node:fs";
import { homedir } from "node:os";
import { join, resolve } from "node:path";

/** The version of the layout. It also keeps our files apart from any others in a folder that the user names. */
const LAYOUT = "v1";

/** Where the hook keeps its files. The `coding` preset protects the default. */
export function stateFolder(given: string | undefined): string {
  return resolve(given ?? join(homedir(), ".spangate", "hooks"), LAYOUT);
}

/** Makes the folder if it is missing, and returns it. @throws if anyone else could have written in it. */
export function privateFolder(path: string): string {
  mkdirSync(path, { recursive: true, mode: 0o700 });
  const stats = lstatSync(path);
  if (stats.isDirectory() && isPrivate(stats)) return path;
  throw new Error(`${path} must be a folder of your own with the mode 700, and no link`);
}

/** Undefined if the file is missing or can't be read, or if another user could have written it. */
export function readPrivateFile(path: string): { readonly bytes: Buffer; readonly writtenAt: number } | undefined {
  let descriptor: number | undefined;
  try {
    // Opening a pipe would otherwise wait for a writer.
    descriptor = openSync(path, constants.O_RDONLY | constants.O_NOFOLLOW | constants.O_NONBLOCK);
    const stats = fstatSync(descriptor);
    return stats.isFile() && isPrivate(stats)
      ? { bytes: readFileSync(descriptor), writtenAt: stats.mtimeMs }
      : undefined;
  } catch {
    return undefined;
  } finally {
    if (descriptor !== undefined) closeSync(descriptor);
  }
}

/** A reader gets the old file or the new one, and never a part. */
export function writePrivateFile(path: string, content: string | Uint8Array): void {
  const draft = `${path}.${process.pid}-${Date.now()}`;
  writeFileSync(draft, content, { flag: "wx", mode: 0o600 });
  renameSync(draft, path);
}

/** Windows has no user ids or modes. */
function isPrivate({ uid, mode }: Stats): boolean {
  return process.getuid === undefined || (uid === process.getuid() && (mode & 0o077) === 0);
}
