import * as sdk from "@openai/agents";
import { LRUCache } from "lru-cache";
import { keptIn } from "../../../core/src/index.js";
import { type Gate, GatedRun, gateOf, Place, type Target } from "../../../instrumentation/src/index.js";
import { type AnyAgent, nextAgents, reachableAgents } from "./agents.js";

// A chat starts its next turn at `result.lastAgent`, which after a handoff is an agent that `protect` didn't return.
// Apps compare it with their own agents and look it up by name, so a protected copy can't stand in for it.

/** What is known of the protected agents that can hand off to an agent. */
interface Senders {
  readonly gates: WeakSet<Gate>;
  /** The handoffs that may have led here, which a history still shows. */
  readonly transfers: LRUCache<string, string>;
  /**
   * The gate for a run that starts outside any conversation. It is never a conversation, since that run may be someone
   * else's.
   */
  latestGate?: Target;
}

/** An app may make agents with new names for each request. A forgotten handoff is rebuilt as a call, and so a source. */
const KEPT: LRUCache.Options<string, string, unknown> = { maxSize: 1000, sizeCalculation: () => 1 };

export const senders = new WeakMap<AnyAgent, Senders>();

/** Notes the agents that these protected ones can hand off to. */
export function noteHandoffs(target: Target, roots: readonly AnyAgent[]): void {
  const transfers = knownTransfers(roots);
  for (const agent of reachableAgents(roots.flatMap(nextAgents))) {
    const known = keptIn(senders, agent, () => ({ gates: new WeakSet(), transfers: new LRUCache(KEPT) }));
    known.gates.add(gateOf(target));
    for (const [name, result] of transfers) known.transfers.set(name, result);
    known.latestGate = gateOf(target);
  }
}

/** What protects a run that starts at this agent, if a protected one can hand off to it. */
export function sendersTarget(agent: AnyAgent): Target | undefined {
  const known = senders.get(agent);
  for (const gate of known ? Place.gates() : []) {
    const gatedRun = known?.gates.has(gate) ? GatedRun.current(gate) : undefined;
    if (gatedRun) return gatedRun.conversation;
  }
  return known?.latestGate;
}

/** The tool name of each handoff from these agents or to them, and the result that the SDK gives it. */
export function knownTransfers(roots: readonly AnyAgent[]): Map<string, string> {
  const transfers = new Map(roots.flatMap((agent) => [...(senders.get(agent)?.transfers ?? [])]));
  const handoffs = reachableAgents(roots).flatMap((agent) => agent.handoffs.map((next) => sdk.getHandoff(next)));
  for (const { toolName, agent } of handoffs) transfers.set(toolName, sdk.getTransferMessage(agent));
  return transfers;
}
