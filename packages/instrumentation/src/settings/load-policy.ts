import { dirname } from "node:path";
import { fileURLToPath } from "node:url";
import { compilePlans, type Plan, type PlansInput, Policy, type PolicyInput } from "../../../core/src/index.js";
import { warnOnce } from "../diagnostics/warn-once.js";
import { policyReader } from "./policy-reader.js";
import { readDocument } from "./read-document.js";

/**
 * Reads a policy from a YAML or JSON file.
 *
 * @throws ConfigError, naming the file, each wrong key and the valid choices.
 */
export function loadPolicy(file: string | URL): Policy {
  return warnOfMistakes(readPolicy(file));
}

/** Like `loadPolicy`, for a caller that shows the policy's warnings itself. */
export function readPolicy(file: string | URL): Policy {
  const document = readDocument(file) as PolicyInput;
  return new Policy(document, String(file), policyReader(dirname(file instanceof URL ? fileURLToPath(file) : file)));
}

/**
 * Reads the plans in a YAML or JSON file.
 *
 * @throws ConfigError, naming the file and the step, the cycle or the unknown name.
 */
export function loadPlans(file: string | URL): readonly Plan[] {
  return compilePlans(readDocument(file) as PlansInput, String(file)).map(warnOfMistakes);
}

/** Mistakes only warn, because a policy or a plan that an earlier release accepted must still load. */
export function warnOfMistakes<Config extends Policy | Plan>(config: Config): Config {
  for (const warning of config.warnings) warnOnce(config, "SPANGATE_POLICY", warning);
  return config;
}
