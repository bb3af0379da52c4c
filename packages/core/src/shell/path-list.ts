import { keptIn } from "../collections.js";
import { matchesWildcard } from "../origins/patterns/wildcard.js";
import { fold } from "../text/characters.js";
import { GLOB, resolvePath } from "./paths.js";

/** Patterns as a tree of names, so that a look-up doesn't try each in turn. */
class NameTree {
  /** A pattern ends here. */
  isEnd = false;
  readonly #exact = new Map<string, NameTree>();
  readonly #wild = new Map<string, NameTree>();

  add(names: readonly string[]): void {
    let node: NameTree = this;
    for (const name of names) node = keptIn(name.includes("*") ? node.#wild : node.#exact, name, () => new NameTree());
    node.isEnd = true;
  }

  /**
   * The branches that a path's next name leads to. `mayBeGlob` is for a name that the shell may expand, and
   * `followsMatch` says that the path has already matched the start of a pattern.
   */
  next(name: string, mayBeGlob: boolean, followsMatch: boolean): NameTree[] {
    const found: NameTree[] = [];
    const exact = this.#exact.get(name);
    if (exact) found.push(exact);
    for (const [pattern, node] of this.#wild) if (matchesWildcard(pattern, name)) found.push(node);
    if (!mayBeGlob || !GLOB.test(name)) return found;
    const glob = name.replace(/\[[^[\]]*\]|\?/g, "*");
    for (const [pattern, node] of [...this.#exact, ...this.#wild])
      if (mayStandFor(glob, pattern, followsMatch)) found.push(node);
    return [...new Set(found)];
  }
}

class Patterns {
  readonly #rooted = new NameTree();
  readonly #anywhere = new NameTree();

  add(written: string): void {
    const text = written.replace(/^\*\*\/|\/\*\*$/g, "");
    if (/^[/~]/.test(text)) this.#rooted.add(namesIn(resolvePath("/", text)));
    else this.#anywhere.add(namesIn(fold(text)));
  }

  match(path: string, mayBeGlob: boolean, orHolds: boolean): boolean {
    let reached = path.startsWith("/") ? [this.#rooted] : [];
    for (const name of namesIn(path)) {
      if (reached.some(({ isEnd }) => isEnd)) return true;
      reached = [
        ...reached.flatMap((node) => node.next(name, mayBeGlob, true)),
        ...this.#anywhere.next(name, mayBeGlob, false),
      ];
    }
    return reached.some(({ isEnd }) => isEnd || orHolds);
  }
}

/**
 * Patterns such as `~/.ssh` and `.github/workflows`. Each also matches all below it, and one with `!` excludes paths.
 */
export class PathList {
  readonly #patterns: readonly string[];
  /** Built on first use, since a hook's process lives for one call and may look at no path. */
  #trees: { readonly listed: Patterns; readonly excluded: Patterns } | undefined;

  constructor(patterns: readonly string[] = []) {
    this.#patterns = patterns;
  }

  /** Whether the path is listed. A relative path is compared only with the patterns that have no root. */
  has(path: string): boolean {
    return this.#takes(path, false);
  }

  /**
   * Like `has`, but also true for a glob that may match a listed path, and for a folder on the way to one, such as
   * `.github` for `.github/workflows`.
   */
  mayHave(path: string): boolean {
    return this.#takes(path, true);
  }

  #takes(path: string, loosely: boolean): boolean {
    if (!this.#trees) {
      const [listed, excluded] = [new Patterns(), new Patterns()];
      for (const pattern of this.#patterns)
        (pattern.startsWith("!") ? excluded : listed).add(pattern.replace(/^!/, ""));
      this.#trees = { listed, excluded };
    }
    return this.#trees.listed.match(path, loosely, loosely) && !this.#trees.excluded.match(path, false, false);
  }
}

/** `.en*` may be `.env`. But `*` and `*.md` are everyday globs, so they count only inside a folder that has matched. */
function mayStandFor(glob: string, pattern: string, followsMatch: boolean): boolean {
  const isEveryday = /^\*+(?:\.\w+)?$/.test(glob);
  if (isEveryday && (!followsMatch || pattern.startsWith("."))) return false;
  return matchesWildcard(glob, pattern.replaceAll("*", ""));
}

function namesIn(path: string): string[] {
  return path.split("/").filter(Boolean);
}
