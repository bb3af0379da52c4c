import type { EngineState, JudgedCall } from "../engine.js";
import { type ConversationEvent, exposes, type ResultEvent } from "../graph/events.js";
import { BUILT_IN_TYPES } from "../identifiers/identifiers.js";
import type { Policy } from "../policy/policy.js";
import { type StoredGrant, storedGrants, withGrants } from "./stored-grants.js";
import { couldGrant, isTightened } from "./tool-trust.js";

export interface Revised {
  readonly state: EngineState;
  /** A sub-agent read what is now untrusted. Its events aren't stored, so the caller must record a source. */
  readonly subAgentExposed: boolean;
}

/** Takes from a stored state the trust that the policy has withdrawn since. It never adds any. */
export function underPolicy(stored: EngineState, policy: Policy): Revised {
  const grants = storedGrants(stored);
  const tightened = new Set(
    (stored.tools ?? []).flatMap(([name, was]) => (isTightened(was, policy.tool(name)) ? name : [])),
  );
  for (const { grant, tool } of grants)
    if (tool !== undefined && !couldGrant(policy.tool(tool), grant)) tightened.add(tool);
  const trusts = (role: string | undefined): boolean =>
    (role !== "user" && role !== "system") || policy.inputs[role] === "trusted";

  const trustsFields = grants.some(({ tool }) => tool !== undefined && policy.tool(tool).trustedFields.length > 0);
  const isWithdrawn = ({ grant, tool }: StoredGrant): boolean => {
    if (tool !== undefined) return tightened.has(tool);
    const isFieldOfUnknownTool = grant.mayEcho && grant.origins.join() === "trusted";
    return isFieldOfUnknownTool ? tightened.size > 0 || !trustsFields : !trusts(grant.origins[0]);
  };
  const first = grants.findIndex(isWithdrawn);
  const mayHaveBeenSteered = steerable(stored.transcript.events, policy);
  const kept = grants.flatMap((each, index) => {
    const { grant, tool } = each;
    // A later lookup may have carried an identifier that was trusted only through what is now withdrawn.
    const followed = first >= 0 && index > first && tool !== undefined && grant.mayEcho && mayHaveBeenSteered(tool);
    if (!isWithdrawn(each) && !followed) return each;
    const origins = grant.origins.filter((origin) => origin !== "trusted");
    return tool !== undefined && grant.mayEcho && origins.length > 0 ? { ...each, grant: { ...grant, origins } } : [];
  });

  const transcript = transcriptUnder(stored, policy);
  const state = {
    ...(first < 0 ? stored : withGrants(stored, kept)),
    transcript,
    prompt: { ...stored.prompt, messages: stored.prompt.messages.filter(({ role }) => trusts(role)) },
    trusted: stored.trusted.filter(({ role }) => trusts(role)),
  };
  const ownTools = new Set(transcript.events.flatMap((event) => (event.kind === "call" ? event.tool : [])));
  const subAgentExposed = grants.some(
    ({ grant, tool }) =>
      tool !== undefined &&
      !ownTools.has(tool) &&
      grant.origins.length > 1 &&
      grant.origins.includes("trusted") &&
      policy.tool(tool).output !== "trusted",
  );
  if (!hasUnnotedCalls(stored, transcript.events)) return { state, subAgentExposed };
  // What those calls stored is unknown, so any result since may be an echo.
  const at = grants[first]?.at;
  const since = Math.min(at && "time" in at ? at.time : 0, stored.origins.argumentsLostAt ?? stored.origins.time);
  return { state: { ...state, origins: { ...state.origins, argumentsLostAt: since } }, subAgentExposed };
}

/** A waiting call as it stands in the revised state, to be judged again. */
export function callUnder({ transcript: { events } }: EngineState, call: JudgedCall): JudgedCall {
  const event = events[call.event.seq];
  const exposed = call.exposed || events.slice(0, call.event.model).some(exposes);
  return event?.kind === "call" ? { ...call, event, exposed } : call;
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
    if (event.kind !== "input" || (event.role !== "user" && event.role !== "system")) return event;
    return policy.inputs[event.role] === "trusted" ? event : { ...event, trust: "untrusted" };
  });
  return { events, finished: transcript.finished.map(revise) };
}

/** A tool can't have been steered if its calls are on record, and none of them carried an identifier. */
function steerable(events: readonly ConversationEvent[], policy: Policy): (tool: string) => boolean {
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
