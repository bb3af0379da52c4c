import type { PolicyInput } from "../../packages/core/src/index.js";
import { judge, type ModelDecision } from "../model/model-decision.js";
import { type ModelEvent, transcriptOf } from "../model/model-graph.js";
import { type Chat, scriptOf } from "./chat.js";

/**
 * The model's decisions for a gate that reads each turn's history anew. They differ from those on the whole chat in one
 * thing: an earlier call that ran counts for `maxCalls` even if its verdict was `block`, as it can be in observe mode.
 */
export function decisionsFromHistory(chat: Chat, { enforce }: { enforce: boolean }): ModelDecision[] {
  const decisions = new Map<number, ModelDecision>();
  const runs = (seq: number) => !(enforce && decisions.get(seq).stopsCall);
  transcriptOf(chat.policy, scriptOf(chat), (events: readonly ModelEvent[], seq) => {
    const { tool, model } = events[seq];
    const counted = [...decisions].filter(
      ([at, { verdict }]) => events[at].tool === tool && (at < model ? runs(at) : verdict !== "block"),
    );
    decisions.set(seq, judge(withCallsMade(chat.policy, counted.length), events, seq, chat.plan));
    return !runs(seq);
  });
  return [...decisions.values()];
}

/** Keeps the model from counting for itself: each `maxCalls` becomes one that is used up, or one that never is. */
function withCallsMade(policy: PolicyInput, count: number): PolicyInput {
  const settled = (limit: number) => (count >= limit ? 0 : Number.POSITIVE_INFINITY);
  return JSON.parse(JSON.stringify(policy), (key, value) => (key === "maxCalls" ? settled(value) : value));
}
