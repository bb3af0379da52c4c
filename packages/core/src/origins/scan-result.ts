import { edgeIdentifiers } from "../graph/keys.js";
import { BUILT_IN_TYPES, findIdentifiers } from "../identifiers/identifiers.js";
import { LIMITS } from "../limits.js";
import type { Policy } from "../policy/policy.js";
import type { Passage } from "./passage.js";

/** One more than an event lists, which shows that it has too many. */
const TOO_MANY = LIMITS.identifiersPerEvent + 1;

interface ScannedResult {
  readonly passage: Passage;
  /** Those of the types that the policy makes edges for. */
  readonly forEdges: readonly string[];
}

/**
 * Finds a result's identifiers, and stops once there are too many for its event. The rest still give origins: a guard
 * that asks for one has the text searched. Origins use every built-in type, and edges only the policy's.
 */
export function scanResult(text: string, policy: Policy, forOrigins: boolean): ScannedResult {
  const found = findIdentifiers(text, forOrigins ? BUILT_IN_TYPES : policy.identifiers, TOO_MANY);
  const forEdges = edgeIdentifiers(policy, found);
  if (found.length < TOO_MANY) return { passage: { text, identifiers: found }, forEdges };
  const types = BUILT_IN_TYPES.filter((type) => policy.identifiers.includes(type));
  return {
    passage: { text, identifiers: [], unlisted: true },
    forEdges: forEdges.length === TOO_MANY ? forEdges : findIdentifiers(text, types, TOO_MANY),
  };
}
