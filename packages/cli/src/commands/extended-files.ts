import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { type PolicyInput, parseDocument } from "../../../core/src/index.js";

/** The files that a policy file extends, directly or through others. It must have been loaded, which rules out a circle. */
export function extendedFiles(file: string): string[] {
  const { extends: names = [] } = parseDocument(readFileSync(file), file) as PolicyInput;
  const files = [names].flat().flatMap((name) => (isPath(name) ? resolve(dirname(file), name) : []));
  return files.flatMap((each) => [each, ...extendedFiles(each)]);
}

/** An item of `extends` in the file `from`, as the file `to` has to write it. */
export function movedName(name: string, from: string, to: string): string {
  if (!isPath(name) || isAbsolute(name) || resolve(dirname(from)) === resolve(dirname(to))) return name;
  const path = relative(dirname(to), resolve(dirname(from), name));
  return isAbsolute(path) || path.startsWith("..") ? path : `./${path}`;
}

/** Any other name is a preset's. */
function isPath(name: string): boolean {
  return /[./\\]/.test(name);
}
