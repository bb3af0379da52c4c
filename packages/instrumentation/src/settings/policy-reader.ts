import { createRequire } from "node:module";
import { dirname, resolve } from "node:path";
import { ConfigError, keptIn, type PolicyReader } from "../../../core/src/index.js";
import { readDocument } from "./read-document.js";

const PRESETS = ["coding", "shell", "toolchains"];

const presets = new Map<string, unknown>();

/**
 * Reads what a policy `extends`. A file's path is relative to `folder`. `onFile` is called with each file before it is
 * read.
 */
export function policyReader(folder: string, onFile?: (file: string, isPreset: boolean) => void): PolicyReader {
  return (name) => {
    const isPreset = isPresetName(name);
    const source = isPreset ? `the preset ${name}` : resolve(folder, name);
    const file = isPreset ? presetFile(name, source) : source;
    onFile?.(file, isPreset);
    const document = isPreset ? keptIn(presets, name, () => readDocument(file)) : readDocument(file);
    return { document, source, read: policyReader(dirname(file), onFile) };
  };
}

/** In `extends`, a name with a dot or a slash is a file's path, and any other is a preset's name. */
export function isPresetName(name: string): boolean {
  return !/[./\\]/.test(name);
}

function presetFile(name: string, source: string): string {
  const refuse = (message: string): ConfigError => new ConfigError(source, [{ key: "", message }]);
  if (!PRESETS.includes(name))
    throw refuse(`there is none; choose ${PRESETS.join(", ")}, or give a file's path, such as ./${name}.yaml`);
  try {
    return createRequire(import.meta.url).resolve(`spangate/presets/${name}.yaml`);
  } catch {
    throw refuse("its file wasn't found; a bundled app needs node_modules/spangate/presets beside it");
  }
}
