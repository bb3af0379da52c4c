import type { Policy } from "../../../../core/src/index.js";
import type { Mistake } from "../policy-check.js";
import type { Traced } from "./evidence.js";
import { guardMistakes } from "./guard-paths.js";
import { idleKeyMistakes } from "./idle-keys.js";
import { originMistakes } from "./origins.js";
import { resultFieldMistakes } from "./result-fields.js";
import { toolNameMistakes } from "./tool-names.js";
import { trustMistakes } from "./trust.js";

/** In the order in which their warnings matter. */
const FINDERS = [trustMistakes, guardMistakes, originMistakes, resultFieldMistakes, idleKeyMistakes, toolNameMistakes];

/** Without traces, finds what the file alone shows. */
export function findMistakes(policy: Policy, traced?: Traced): Mistake[] {
  const found = FINDERS.flatMap((find) => find(policy, traced));
  return ["error", "warning"].flatMap((level) => found.filter(({ severity }) => severity === level));
}
