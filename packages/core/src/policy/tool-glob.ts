import picomatch from "picomatch";

export function isGlob(name: string): boolean {
  return /[*?[{]/.test(name);
}

/** A tool's name is no path: `*` crosses slashes and dots. */
export function compileGlob(glob: string): (name: string) => boolean {
  return picomatch(glob, { bash: true, dot: true, nonegate: true });
}

/** False for a glob that would silently match nothing, which leaves its tools to a later entry. */
export function isWellFormed(name: string): boolean {
  if (!isGlob(name)) return true;
  try {
    // Without `debug`, a pattern that doesn't compile becomes one that never matches.
    picomatch.makeRe(name, { strictBrackets: true, debug: true });
    return true;
  } catch {
    return false;
  }
}
