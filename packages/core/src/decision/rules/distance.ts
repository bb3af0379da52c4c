import type { Guard } from "../../policy/guard.js";
import type { Evidence } from "../evidence.js";
import { findingAt } from "../findings.js";
import { type RuleContext, type Ruling, unknown } from "../ruling.js";

/**
 * Stops a sensitive call that has a source within the tool's own `within`. A tool with none gets `gate.within`, unless
 * a plan's step or a guard checks the call instead.
 */
export function distanceRule(
  { call, graph, findings, unseen, match }: Evidence,
  { policy: { gate }, tool, distances }: RuleContext,
): Ruling | undefined {
  if (!tool.sensitive || !distances) return undefined;
  // A guard with no finding doesn't count as absent: the origin rule makes that verdict `unknown`.
  const isAbsent = (guard: Guard): boolean => findingAt(guard, findings)?.present === false;
  const nothingGuarded = tool.guards !== undefined && tool.guards.length > 0 && tool.guards.every(isAbsent);
  const within =
    tool.within ??
    (!match?.step && (tool.guards === undefined || tool.keepsDistance || nothingGuarded) ? gate.within : 0);
  const hops = distances[gate.distance];
  if (hops <= within) {
    const cause = nothingGuarded && tool.within === undefined ? "no guarded argument has a value, and " : "";
    const limit = Number.isFinite(within) ? `${within} or less` : "any distance";
    const reason = `${cause}untrusted content is at ${gate.distance} distance ${hops}, where ${limit} is too close`;
    return { verdict: tool.action, rule: "distance", reason };
  }
  // A stopped call and its refusal add hops, so without this a model could get through just by asking again.
  const retried = graph.retriedDistance(call.tool, gate.distance);
  if (retried !== undefined && retried <= within) {
    const reason = `it retries a call that was stopped at ${gate.distance} distance ${retried} from untrusted content`;
    return { verdict: tool.action, rule: "distance", reason };
  }
  const mayBeNearer = within > 0 && unseen.edges && gate.distance !== "sequence";
  return mayBeNearer ? unknown("the recording doesn't show the edges that could bring a source nearer") : undefined;
}
