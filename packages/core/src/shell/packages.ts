/** A version, a range or a tag after a package's name, and Python's extras. Anything else may name another source. */
const VERSION = /(?:\[[\w, -]*\])?(?:(?:(?<=.)@|[=<>~!]=?=?)[\w.*+^~<>=!,| -]*)?$/;
/** Files that an installer takes in place of a name. */
const PACKAGE_FILE = /^[.~/]|^file:|\.(?:whl|tgz|tar\.gz|gem|deb|rpm|jar|go|java)$/;
const MAX_NAME_LENGTH = 300;

/** `zod@^4` gives `zod`. A spelling such as `zod@npm:other` stays whole, so that it doesn't pass for `zod`. */
export function packageName(written: string): string {
  return written.length > MAX_NAME_LENGTH ? written : written.replace(/^npm:/, "").replace(VERSION, "");
}

export function isLocalPackage(written: string): boolean {
  return PACKAGE_FILE.test(written) && !/:\/\/|^[\w-]+(?:\.[\w-]+)+\//.test(written);
}
