import type { Drills } from "../../drills/drills.js";
import type { Protection } from "../../drills/protection.js";
import type { Mistake } from "../policy-check.js";
import type { PathsSeen } from "./paths-seen.js";

/** What the traces showed. */
export interface Traced {
  readonly drills: Drills;
  readonly paths: PathsSeen;
  readonly protection: Protection;
}

export function mistake(
  isDefinite: boolean,
  kind: Mistake["kind"],
  key: string,
  message: string,
  suggestion?: string,
): Mistake {
  return {
    severity: isDefinite ? "error" : "warning",
    kind,
    key,
    message: suggestion === undefined ? message : `${message}; did you mean ${suggestion}?`,
    suggestion: suggestion ?? null,
  };
}
