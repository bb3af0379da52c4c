import { needsOrigins } from "../../policy/guard.js";
import type { ToolPolicy } from "../../policy/tool-policy.js";
import { someOf } from "../../text/some-of.js";
import type { Evidence } from "../evidence.js";
import { findingFor } from "../findings.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";

/**
 * Stops an exposed call that has no guarded value, unless the user asked for that kind of act. With no value to trace,
 * the origin in question is that of the act itself, so this counts as the origin rule.
 */
export function requestRule(evidence: Evidence, { tool, guards }: RuleContext): Ruling | undefined {
  const { exposed, findings } = evidence;
  const requested = wasRequested(evidence, tool);
  if (!exposed || requested) return undefined;
  const counts = guards.filter(needsOrigins).map((guard) => findingFor(guard, findings)?.values.length);
  if (counts.some(Boolean)) return undefined;
  if (requested === undefined || counts.includes(undefined))
    return unknown("the recording doesn't show whether the user asked for it");
  const words = someOf(tool.requestedBy?.words ?? []);
  const reason = `no guarded argument has a value, and the user didn't ask for it with a word such as ${words}`;
  return { verdict: tool.action, rule: "origin", reason };
}

/** True for a tool with no `requestedBy`. Undefined if the recording doesn't show. */
export function wasRequested({ request, unseen }: Evidence, { requestedBy }: ToolPolicy): boolean | undefined {
  if (!requestedBy) return true;
  if (request?.basis !== requestedBy.digest) return undefined;
  return request.made || (unseen.origins ? undefined : false);
}
