import { type LimitFinding, limitedGuards } from "../../checks/call-checks.js";
import { type Guard, hasFieldBound } from "../../policy/guard.js";
import { countOf } from "../../text/count-of.js";
import type { Evidence } from "../evidence.js";
import { nameOfGuard } from "../origin-reason.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";

/** Stops a call that breaks a `deny`, `min`, `max` or `maxCalls`, whether or not the conversation is exposed. */
export function limitRule({ match, unseen }: Evidence, { tool, checks }: RuleContext): Ruling | undefined {
  const guards = limitedGuards(tool, match?.step);
  if (guards.length === 0 && tool.maxCalls === undefined) return undefined;
  const limit = checks?.limit;
  const mayLackBound = (unseen.origins || unseen.echoes) && guards.some(hasFieldBound);
  if (!checks || (mayLackBound && limit?.key !== "deny" && limit?.key !== "maxCalls"))
    return unknown("the recording doesn't show whether the call keeps to its limits");
  if (!limit) return undefined;
  const guard = guards.find(
    ({ path, limits }) => path === limit.path && limit.key !== "maxCalls" && limits?.[limit.key] !== undefined,
  );
  return {
    // Nobody is asked about a denied value, so no approval can let it through.
    verdict: limit.key === "deny" ? "block" : tool.action,
    rule: "limit",
    ...(guard && { argument: guard.path }),
    reason: guard ? valueReason(limit, guard) : countReason(limit, tool.maxCalls ?? 0),
  };
}

function valueReason({ key, lacks }: LimitFinding, guard: Guard): string {
  if (key !== "min" && key !== "max") return `${nameOfGuard(guard)} holds a value on its deny list`;
  const needs = `${nameOfGuard(guard)} must be at ${key === "max" ? "most" : "least"} ${guard.limits?.[key]}`;
  if (lacks === "bound") return `${needs}, and no result has a number in that field`;
  return `${needs}, and a value there is ${lacks === "number" ? "no plain number" : key === "max" ? "greater" : "less"}`;
}

function countReason({ lacks }: LimitFinding, maxCalls: number): string {
  const limit = `the tool is limited to ${countOf(maxCalls, "call")} in a conversation`;
  return lacks === "history"
    ? `${limit}, and turns that aren't on record may have used them`
    : `${limit}, and has had them`;
}
