import { createHash } from "node:crypto";
import { existsSync, readFileSync, realpathSync, statSync } from "node:fs";
import { dirname, resolve } from "node:path";
import { ConfigError, Policy, type PolicyInput, resolvePath, type SavedPolicy } from "../../../core/src/index.js";
import { policyReader, readDocument } from "../../../instrumentation/src/index.js";
import { CacheFile } from "./cache-file.js";

const DEFAULT_POLICY: PolicyInput = { version: 1, extends: ["coding"] };

interface Cached {
  /** Every file that the policy was read from. */
  readonly files: readonly (readonly [path: string, digest: string | undefined])[];
  readonly policy: SavedPolicy;
}

/**
 * The policy in the file `given`, or else the `coding` preset. Validating a policy takes longer than the rest of a
 * hook, so it is cached in the state folder, `root`, for as long as its files and the `build` of spangate stay the
 * same.
 *
 * @throws ConfigError
 */
export function hookPolicy(given: string | undefined, root: string, build: string | undefined): Policy {
  const file = given === undefined ? undefined : resolve(given);
  const source = file ?? "the default policy";
  const cache = build === undefined ? undefined : new CacheFile(root, ["policy", build, root, source]);
  const bytes = cache?.read();
  const cached = bytes && (JSON.parse(bytes.toString()) as Cached);
  if (cached?.files.every(([path, digest]) => digestOf(path) === digest)) return Policy.restore(cached.policy, source);

  const files = new Map<string, string | undefined>();
  // The user's policy files, which the hook protects. Presets are left out: the `coding` preset protects an installed
  // spangate already, and their paths would give the policy another hash on each machine.
  const ownFiles: string[] = [];
  // A file's digest is taken before the file is read, so that the next hook notices a change made in between.
  const note = (path: string, isPreset = false): void => {
    if (!isPreset) ownFiles.push(path);
    files.set(path, files.get(path) ?? digestOf(path));
  };
  if (file !== undefined) note(file);
  const input = file === undefined ? DEFAULT_POLICY : (readDocument(file) as PolicyInput);
  const written = new Policy(input, source, policyReader(dirname(file ?? root), note));
  const policy = withOwnFilesProtected(written, root, ownFiles);
  cache?.write(Buffer.from(JSON.stringify({ files: [...files], policy: policy.save() } satisfies Cached)));
  return policy;
}

/**
 * Adds the policy's own files and the state folder to what the agent may not change, and the state folder to what it
 * may not send anywhere. The preset covers only their usual places, and not what a link leads to.
 */
function withOwnFilesProtected(policy: Policy, root: string, files: readonly string[]): Policy {
  const added = (key: "protectedFiles" | "secretFiles", paths: readonly string[]): string[] => {
    const spellings = new Set(paths.flatMap((path) => (existsSync(path) ? [path, realpathSync(path)] : path)));
    return [...spellings].filter((path) => !policy.shell[key].has(resolvePath("/", path)));
  };
  const [guarded, secret] = [added("protectedFiles", [root, ...files]), added("secretFiles", [root])];
  if (!policy.hasActs || guarded.length + secret.length === 0) return policy;
  const { shell } = policy.input;
  const protectedFiles = [...(shell?.protectedFiles ?? []), ...guarded];
  const secretFiles = [...(shell?.secretFiles ?? []), ...secret];
  return policy.withInput({ ...policy.input, shell: { ...shell, protectedFiles, secretFiles } });
}

/** Undefined if the file can't be read, which reading it as a policy will then explain. */
function digestOf(path: string): string | undefined {
  // No deadline can interrupt the wait for a pipe's writer.
  if (statSync(path, { throwIfNoEntry: false })?.isFIFO())
    throw new ConfigError(path, [{ key: "", message: "this is a pipe, and a hook needs a file" }]);
  try {
    return createHash("sha256").update(readFileSync(path)).digest("hex");
  } catch {
    return undefined;
  }
}
