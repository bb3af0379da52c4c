import type { KnownTargets } from "../policy/known.js";
import type { OriginIndex } from "./origin-index.js";
import type { Value } from "./values.js";

// An attacker has some say in each of these origins, so a value is looked up only for those that its guard lists.

const WEAK = new Set(["field", "seen", "site", "known", "approved"]);

export function isWeak(origin: string): boolean {
  return WEAK.has(origin) || origin.startsWith("field:");
}

/** What the weak origins depend on, beside the conversation. */
export interface WeakScope {
  /** The tool that is being called. An approval holds for that tool alone. */
  readonly tool: string;
  readonly known: KnownTargets | undefined;
}

/** Those of the `wanted` weak origins that the value has. */
export function weakOriginsOf(value: Value, wanted: readonly string[], index: OriginIndex, scope: WeakScope): string[] {
  return wanted.filter((origin) => {
    if (origin === "known") return scope.known?.has(value) ?? false;
    if (origin === "approved") return index.approvals.has(scope.tool, value);
    if (origin === "seen") return index.hasSeen(value);
    return origin === "site" ? index.isOnTrustedSite(value) : index.isField(value, origin);
  });
}

/** How a finding notes that it looked for an origin. `known` means something else with each list. */
export function soughtAs(origin: string, known: KnownTargets | undefined): string {
  return origin === "known" && known ? `known:${known.digest}` : origin;
}
