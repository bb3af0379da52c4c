import { posix } from "node:path";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import { fold } from "../text/characters.js";

/** The gate doesn't know the user's name, so every home folder is this one. */
export const HOME = "/home/~";
const ANY_HOME = /^\/(?:(?:home|users)\/[^/]+|root)(?=\/|$)/;
/** Other names of the same folders: macOS's, and a process's view of the root. */
const ALIAS = /^(?:\/private(?=\/(?:tmp|etc|var)(?:\/|$))|\/proc\/[^/]+\/root|\/system\/volumes\/data)/;
const GLOB = /[*?[]/;

/** The one spelling of a path: absolute, in lower case, and with `..` resolved. `folder` is spelled so already. */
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

interface Pattern {
  readonly names: readonly string[];
  readonly rooted: boolean;
}

/** Patterns such as `~/.ssh` and `.github/workflows`. Each takes what lies below it, and `!` takes paths out. */
export class PathList {
  readonly #patterns: Pattern[] = [];
  readonly #exclusions: Pattern[] = [];

  constructor(patterns: readonly string[] = []) {
    for (const written of patterns) {
      const text = written.replace(/^!/, "").replace(/^\*\*\/|\/\*\*$/g, "");
      const rooted = /^[/~]/.test(text);
      const names = namesIn(rooted ? resolvePath("/", text) : fold(text));
      (written.startsWith("!") ? this.#exclusions : this.#patterns).push({ names, rooted });
    }
  }

  /** Whether the path is listed. A relative path is compared only with the patterns that have no root. */
  has(path: string): boolean {
    return this.#finds(path, (name, pattern) => matchesWildcard(pattern, name), false);
  }

  /** Like `has`, but true too for a glob that may stand for a listed path, and with `orHolds` for a folder above one. */
  mayHave(path: string, orHolds: boolean): boolean {
    return this.#finds(path, mayBeNamed, orHolds);
  }

  #finds(path: string, fits: NameTest, orHolds: boolean): boolean {
    const names = namesIn(path);
    const matches = ({ names: wanted, rooted }: Pattern, test: NameTest, mayEndEarly: boolean): boolean => {
      if (rooted && !path.startsWith("/")) return false;
      for (let start = 0; start < (rooted ? 1 : names.length); start++) {
        const fitsAt = (pattern: string, at: number): boolean => {
          const name = names[start + at];
          return name === undefined ? mayEndEarly : test(name, pattern, at > 0);
        };
        if (wanted.every(fitsAt)) return true;
      }
      return false;
    };
    return (
      this.#patterns.some((pattern) => matches(pattern, fits, orHolds)) &&
      !this.#exclusions.some((pattern) => matches(pattern, (name, wanted) => matchesWildcard(wanted, name), false))
    );
  }
}

type NameTest = (name: string, pattern: string, followsMatch: boolean) => boolean;

/** `.en?` may be `.env`. But `*` and `*.md` are everyday globs, so they count only inside a folder that has matched. */
function mayBeNamed(name: string, pattern: string, followsMatch: boolean): boolean {
  if (matchesWildcard(pattern, name)) return true;
  if (!GLOB.test(name)) return false;
  const glob = name.replace(/\[[^[\]]*\]|\?/g, "*");
  const isEveryday = /^\*+(?:\.\w+)?$/.test(glob);
  if (isEveryday && (!followsMatch || pattern.startsWith("."))) return false;
  return matchesWildcard(glob, pattern.replaceAll("*", ""));
}

function namesIn(path: string): string[] {
  return path.split("/").filter(Boolean);
}
