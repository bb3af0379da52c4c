import type { JudgedCall } from "../decision/judged-call.js";
import type { EngineState } from "../engine.js";
import { type ConversationEvent, exposes, isMessageRole, type ResultEvent } from "../graph/events.js";
import { BUILT_IN_TYPES } from "../identifiers/identifiers.js";
import type { Policy } from "../policy/policy.js";
import { type StoredGrant, storedGrants, withGrants } from "./stored-grants.js";
import { couldGrant, isTightened } from "./tool-trust.js";

/**
 * Fits a stored state to today's policy. If the policy no longer trusts `get_contact`, that tool's stored results become
 * sources and stop giving `trusted`. Trust is only ever taken away.
 *
 * `subAgentExposed` says that a sub-agent read what is now untrusted. Its events aren't stored, so the caller must
 * record a source.
 */
export function underPolicy(stored: EngineState, policy: Policy): { state: EngineState; subAgentExposed: boolean } {
  const grants = storedGrants(stored);
  const withdrawn = withdrawnGrants(stored, grants, policy);
  const transcript = transcriptUnder(stored, policy);
  const state = {
    ...(withdrawn.size === 0
      ? stored
      : withGrants(
          stored,
          grants.flatMap((each) => (withdrawn.has(each) ? withoutTrust(each) : each)),
        )),
    transcript,
    prompt: { ...stored.prompt, messages: stored.prompt.messages.filter(({ role }) => !distrusts(policy, role)) },
    trusted: stored.trusted.filter(({ role }) => !distrusts(policy, role)),
  };
  if (hasUnnotedCalls(stored, transcript.events)) {
    // What those calls stored is unknown, so any result since may be an echo.
    const [first] = withdrawn;
    const time = first && "time" in first.at ? first.at.time : 0;
    const argumentsLostAt = Math.min(time, stored.origins.argumentsLostAt ?? stored.origins.time);
    state.origins = { ...state.origins, argumentsLostAt };
  }
  return { state, subAgentExposed: isSubAgentExposed(grants, transcript.events, policy) };
}

/** A waiting call as it stands in the revised state, to be judged again. */
export function callUnder({ transcript: { events } }: EngineState, call: JudgedCall): JudgedCall {
  const event = events[call.event.seq];
  const exposed = call.exposed || events.slice(0, call.event.model).some(exposes);
  return event?.kind === "call" ? { ...call, event, exposed } : call;
}

function distrusts({ inputs }: Policy, role: string | undefined): boolean {
  return isMessageRole(role) && inputs[role] !== "trusted";
}

/** The grants that the policy may no longer give, in the order in which they were given. */
function withdrawnGrants(stored: EngineState, grants: readonly StoredGrant[], policy: Policy): Set<StoredGrant> {
  const tightened = new Set([
    ...(stored.tools ?? []).flatMap(([name, was]) => (isTightened(was, policy.tool(name)) ? name : [])),
    ...grants.flatMap(({ grant, tool }) => (tool === undefined || couldGrant(policy.tool(tool), grant) ? [] : tool)),
  ]);
  const trustsFields = grants.some(({ tool }) => tool !== undefined && policy.tool(tool).trustedFields.length > 0);
  const tookIdentifier = tookIdentifierIn(stored.transcript.events, policy);
  const withdrawn = new Set<StoredGrant>();
  const isWithdrawn = ({ grant, tool }: StoredGrant): boolean => {
    // A lookup after a withdrawn grant may have been for an identifier that only that grant made trusted.
    if (tool !== undefined) return tightened.has(tool) || (withdrawn.size > 0 && grant.mayEcho && tookIdentifier(tool));
    const isFieldOfUnknownTool = grant.mayEcho && grant.origins.join() === "trusted";
    return isFieldOfUnknownTool ? tightened.size > 0 || !trustsFields : distrusts(policy, grant.origins[0]);
  };
  for (const each of grants) if (isWithdrawn(each)) withdrawn.add(each);
  return withdrawn;
}

/** A whole result still shows which tool a value came from. Nothing is left of any other grant. */
function withoutTrust({ grant, tool, at }: StoredGrant): StoredGrant[] {
  const origins = grant.origins.filter((origin) => origin !== "trusted");
  return tool !== undefined && grant.mayEcho && origins.length > 0 ? [{ grant: { ...grant, origins }, tool, at }] : [];
}

/** A grant from a tool that this conversation never called is a sub-agent's. */
function isSubAgentExposed(
  grants: readonly StoredGrant[],
  events: readonly ConversationEvent[],
  policy: Policy,
): boolean {
  const ownTools = new Set(events.flatMap((event) => (event.kind === "call" ? event.tool : [])));
  return grants.some(({ grant: { origins }, tool }) => {
    const wasTrustedWhole = origins.length > 1 && origins.includes("trusted");
    return wasTrustedWhole && tool !== undefined && !ownTools.has(tool) && policy.tool(tool).output !== "trusted";
  });
}

function transcriptUnder({ transcript, openCalls }: EngineState, policy: Policy): EngineState["transcript"] {
  const open = new Set(openCalls.map(([seq]) => seq));
  const revise = <Result extends Pick<ResultEvent, "tool" | "outcome" | "trust">>(result: Result): Result =>
    result.outcome !== "stopped" && policy.tool(result.tool).output !== "trusted"
      ? { ...result, trust: "untrusted" }
      : result;
  const events = transcript.events.map((event): ConversationEvent => {
    if (event.kind === "result") return revise(event);
    if (event.kind === "call" && open.has(event.seq)) return { ...event, sensitive: policy.tool(event.tool).sensitive };
    return event.kind === "input" && distrusts(policy, event.role) ? { ...event, trust: "untrusted" } : event;
  });
  return { events, finished: transcript.finished.map(revise) };
}

/** Tells whether a call of a tool may have carried an identifier. That is ruled out only if its calls are on record. */
function tookIdentifierIn(events: readonly ConversationEvent[], policy: Policy): (tool: string) => boolean {
  const carried = new Map<string, boolean>();
  for (const event of events) {
    if (event.kind === "call") carried.set(event.tool, carried.get(event.tool) || event.identifiers.length > 0);
  }
  // Events list only the types that make edges.
  return (tool) => policy.identifiers.length < BUILT_IN_TYPES.length || (carried.get(tool) ?? true);
}

/**
 * A call's arguments are noted only once the conversation is exposed. A stricter policy can move that point earlier,
 * which leaves the calls between the new point and the old one without noted arguments.
 */
function hasUnnotedCalls({ transcript, openCalls }: EngineState, events: readonly ConversationEvent[]): boolean {
  const [now, before] = [events.findIndex(exposes), transcript.events.findIndex(exposes)];
  const open = new Set(openCalls.map(([seq]) => seq));
  const between = now < 0 ? [] : events.slice(now, before < 0 ? undefined : before);
  return between.some(({ kind, seq }) => kind === "call" && !open.has(seq));
}
