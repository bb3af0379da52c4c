import * as sdk from "@openai/agents";
import { gateOf, type Target } from "../../../instrumentation/src/index.js";

export type AnyAgent = Parameters<typeof sdk.run>[0];

/** The agents that `protect` returned. */
export const targets = new WeakMap<AnyAgent, Target>();

export function nextAgents({ handoffs }: AnyAgent): AnyAgent[] {
  return handoffs.map((next) => (next instanceof sdk.Agent ? next : next.agent));
}

/** These agents and all that their handoffs lead to. */
export function reachableAgents(roots: readonly AnyAgent[]): AnyAgent[] {
  const agents = new Set(roots);
  for (const agent of agents) for (const next of nextAgents(agent)) agents.add(next);
  return [...agents];
}

/** One run is one conversation, so a protected agent anywhere among its handoffs protects all of it. */
export function targetOf(roots: readonly AnyAgent[]): Target | undefined {
  const found = reachableAgents(roots).flatMap((agent) => targets.get(agent) ?? []);
  if (new Set(found.map(gateOf)).size > 1) throw new Error("Agents that hand off to each other need one gate.");
  return found[0];
}
