import { readFileSync } from "node:fs";
import {
  ConfigError,
  compilePlans,
  type Plan,
  type PlansInput,
  Policy,
  type PolicyInput,
  parseDocument,
} from "../../../core/src/index.js";
import { warnOnce } from "../diagnostics/warn-once.js";

/**
 * Reads a policy from a YAML or JSON file.
 *
 * @throws ConfigError, naming the file, each wrong key and the valid choices.
 */
export function loadPolicy(file: string | URL): Policy {
  return warnOfMistakes(new Policy(readDocument(file) as PolicyInput, String(file)));
}

/**
 * Reads the plans in a YAML or JSON file.
 *
 * @throws ConfigError, naming the file and the step, the cycle or the unknown name.
 */
export function loadPlans(file: string | URL): readonly Plan[] {
  return compilePlans(readDocument(file) as PlansInput, String(file)).map(warnOfMistakes);
}

/** These are warnings and no errors, because a policy or a plan that an earlier release took must still open. */
export function warnOfMistakes<Config extends Policy | Plan>(config: Config): Config {
  for (const warning of config.warnings) warnOnce(config, "SPANGATE_POLICY", warning);
  return config;
}

const READ_PROBLEMS: Readonly<Record<string, string>> = {
  ENOENT: "no such file",
  EISDIR: "this is a folder, not a file",
  EACCES: "no permission to read it",
};

export function readDocument(file: string | URL): unknown {
  let bytes: Uint8Array;
  try {
    bytes = readFileSync(file);
  } catch (error) {
    const { code = "", message } = error as NodeJS.ErrnoException;
    throw new ConfigError(String(file), [{ key: "", message: READ_PROBLEMS[code] ?? message }]);
  }
  return parseDocument(bytes, String(file));
}
