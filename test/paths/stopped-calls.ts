import { runModel } from "../model/index.js";
import type { ModelDecision } from "../model/model-decision.js";
import { type Call, type Chat, type ChatRequest, scriptOf } from "./chat.js";
import { decisionsFromHistory } from "./from-history.js";

// The proxy takes a stopped call out of the answer, so the agent never sees it. This is what that does to a chat.

/** Whether the gate knows of the calls that it stopped earlier, or has only the agent's history, which lacks them. */
export type Memory = "remembers stops" | "history only";

/**
 * Plays a chat against the model of the gate. A turn whose calls are all stopped becomes a final answer, and ends its
 * request. The user then writes the same again, and the turns that were left follow.
 */
export function playThroughProxy(chat: Chat, memory: Memory): { chat: Chat; decisions: ModelDecision[] } {
  const [played, known]: ChatRequest[][] = [[], []];
  const decisions: ModelDecision[] = [];
  const waiting = [...chat.requests];
  for (let request = waiting.shift(); request; request = waiting.shift()) {
    const knownTurns: (readonly Call[])[] = [];
    const stop = request.turns.findIndex((calls) => {
      const soFar = { ...chat, requests: [...known, { ...request, turns: [...knownTurns, calls] }] };
      const ofTurn = decisionsOn(soFar, memory).slice(-calls.length);
      const left = calls.filter((_, at) => !ofTurn[at].stopsCall);
      decisions.push(...ofTurn);
      knownTurns.push(memory === "remembers stops" ? calls : left);
      return left.length === 0;
    });
    const endsAtStop = stop >= 0;
    played.push({ ...request, turns: request.turns.slice(0, knownTurns.length), endsAtStop });
    known.push({ ...request, turns: knownTurns, endsAtStop });
    const rest = request.turns.slice(knownTurns.length);
    if (rest.length > 0) waiting.unshift({ ...request, turns: rest });
  }
  return { chat: { ...chat, requests: played }, decisions };
}

function decisionsOn(chat: Chat, memory: Memory): readonly ModelDecision[] {
  // Every call that is left in a history ran.
  if (memory === "history only") return decisionsFromHistory(chat, { enforce: false });
  return runModel(chat.policy, scriptOf(chat), { enforce: true, plan: chat.plan }).decisions;
}
