import { posix } from "node:path";
import { fold } from "../text/characters.js";

/** The gate doesn't know the user's name, so every home folder is this one. */
export const HOME = "/home/~";
const ANY_HOME = /^\/(?:(?:home|users)\/[^/]+|root)(?=\/|$)/;
/** Other names of the same folders: macOS's, and a process's view of the root. */
const ALIAS = /^(?:\/private(?=\/(?:tmp|etc|var)(?:\/|$))|\/proc\/[^/]+\/root|\/system\/volumes\/data)/;
export const GLOB = /[*?[]/;

/** A path's canonical form: absolute, in lower case, and with `..` resolved. `folder` must be in that form already. */
export function resolvePath(folder: string, written: string): string {
  const text = fold(/^[a-z]:[\\/]/i.test(written) ? written.slice(2).replaceAll("\\", "/") : written);
  const rooted = text.replace(/^~[^/]*/, HOME).replace(/^\/proc\/self\/cwd(?=\/|$)/, ".");
  const path = posix.normalize(rooted.startsWith("/") ? rooted : `${folder}/${rooted}`);
  return path.replace(ALIAS, "").replace(ANY_HOME, HOME).replace(/\/$/, "") || "/";
}

export function isWithin(path: string, folder: string): boolean {
  return path === folder || path.startsWith(folder === "/" ? folder : `${folder}/`);
}

/** The path and the folders above it, the nearest first. */
export function upFrom(path: string): string[] {
  const paths = [path];
  for (let end = path.lastIndexOf("/"); end > 0; end = path.lastIndexOf("/", end - 1)) paths.push(path.slice(0, end));
  return path === "/" ? paths : [...paths, "/"];
}

/** The folder in which a glob looks. Undefined for a path with no glob. */
export function folderOfGlob(path: string): string | undefined {
  const at = path.search(GLOB);
  return at < 0 ? undefined : path.slice(0, path.lastIndexOf("/", at)) || "/";
}
