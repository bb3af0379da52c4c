import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { ConfigError, type ExtendedPolicy, keptIn, type PolicyReader } from "../../../core/src/index.js";
import { readDocument } from "./read-document.js";

const PRESETS = ["coding", "shell", "toolchains"];

const presets = new Map<string, ExtendedPolicy>();

/** Reads what a policy `extends`. A name with a dot or a slash is a file, whose path starts from `folder`. */
export function policyReader(folder: string): PolicyReader {
  return (name) => {
    if (!/[./\\]/.test(name)) return keptIn(presets, name, () => readPreset(name));
    const file = resolve(folder, name);
    return { document: readDocument(file), source: file, read: policyReader(dirname(file)) };
  };
}

function readPreset(name: string): ExtendedPolicy {
  const source = `the preset ${name}`;
  const refuse = (message: string): ConfigError => new ConfigError(source, [{ key: "", message }]);
  if (!PRESETS.includes(name))
    throw refuse(`there is none; choose ${PRESETS.join(", ")}, or give a file's path, such as ./${name}.yaml`);
  let file: string;
  try {
    file = createRequire(import.meta.url).resolve(`spangate/presets/${name}.yaml`);
  } catch {
    throw refuse("its file wasn't found; a bundled app needs node_modules/spangate/presets beside it");
  }
  return { document: readDocument(file), source, read: policyReader(dirname(file)) };
}
