import type { Grant } from "../origins/grants.js";
import type { TrackerState } from "../origins/origin-tracker.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";

/** The part of a tool's entry that decides what its results give. A snapshot keeps it. */
export type ToolTrust = Pick<ToolPolicy, "output" | "format" | "trustedFields" | "verifies" | "ids">;

/** What the policy says of each tool whose results gave origins. */
export function toolTrustIn({ origins, waitingGrants }: TrackerState, policy: Policy): [name: string, ToolTrust][] {
  const grants = [...origins.groups, ...waitingGrants.flatMap(([, waiting]) => waiting)];
  return [...new Set(grants.flatMap((grant) => toolOf(grant) ?? []))].map((name) => {
    const { output, format, trustedFields, verifies, ids } = policy.tool(name);
    return [name, { output, format, trustedFields, verifies, ids }];
  });
}

/** The NAME in the grant's `tool:NAME` origin. */
export function toolOf({ origins }: Pick<Grant, "origins">): string | undefined {
  return origins.find((origin) => origin.startsWith("tool:"))?.slice("tool:".length);
}

/** Whether a result could have given more under `before` than it would now. */
export function isTightened(before: ToolTrust, now: ToolTrust): boolean {
  const dropsAny = (from: readonly string[], to: readonly string[]): boolean => from.some((path) => !to.includes(path));
  const pathsOf = ({ ids }: ToolTrust): string[] => ids.flatMap(([, paths]) => paths);
  const readsFields = before.trustedFields.length + before.verifies.length > 0;
  return (
    (now.output !== "trusted" && (before.output === "trusted" || dropsAny(before.trustedFields, now.trustedFields))) ||
    dropsAny(before.verifies, now.verifies) ||
    (readsFields && before.format !== now.format) ||
    // A call that carries an untrusted id gets no trusted result.
    dropsAny(pathsOf(now), pathsOf(before))
  );
}

/** Whether the entry could give such a grant at all. This is all that can be asked of a snapshot with no `ToolTrust`. */
export function couldGrant(now: ToolTrust, grant: Grant): boolean {
  const hasFields = now.format !== "text" && now.trustedFields.length > 0;
  if (!grant.mayEcho && now.verifies.length === 0) return false;
  if (!grant.origins.includes("trusted") || now.output === "trusted") return true;
  return toolOf(grant) === undefined && hasFields;
}
