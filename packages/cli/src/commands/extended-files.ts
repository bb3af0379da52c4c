import { readFileSync } from "node:fs";
import { dirname, isAbsolute, relative, resolve } from "node:path";
import { type PolicyInput, parseDocument } from "../../../core/src/index.js";
import { isPresetName } from "../../../instrumentation/src/index.js";

/** The files that a policy file extends, directly or through others. Load the policy first, which rejects a cycle. */
export function extendedFiles(file: string): string[] {
  const { extends: names = [] } = parseDocument(readFileSync(file), file) as PolicyInput;
  const files = [names].flat().flatMap((name) => (isPresetName(name) ? [] : resolve(dirname(file), name)));
  return files.flatMap((each) => [each, ...extendedFiles(each)]);
}

/**
 * Rewrites an item of `extends` for a policy that moves from the file `from` to the file `to`. For example,
 * `./base.yaml` becomes `../base.yaml` when the policy moves into a subfolder.
 */
export function movedName(name: string, from: string, to: string): string {
  if (isPresetName(name) || isAbsolute(name) || resolve(dirname(from)) === resolve(dirname(to))) return name;
  const path = relative(dirname(to), resolve(dirname(from), name));
  return isAbsolute(path) || path.startsWith("..") ? path : `./${path}`;
}
