import type { ToolCall } from "../messages/message.js";
import { isResponseId } from "../spans/conversation-id.js";
import { messagesOf } from "./histories.js";
import type { Part } from "./part.js";
import { descendants } from "./trace-tree.js";

// A part with no conversation id can still continue an earlier one. After an approval, for example, a new trace opens
// by running a call that the earlier trace asked for, or by sending a model a history that holds that call. A gateway's
// trace instead links to the trace of its caller. A part whose conversation id is a response's id continues the part that
// got that response.

/** The rank of the call that a part opens by running. Those that its history repeats count from 0. */
export const OPENING_CALL = -1;

/** The calls and traces that can tie a part to other parts, by keys that are the same in every part. */
export interface CallLinks {
  /** The calls and the trace that it refers back to, ranked by how recent they are. The most recent decides. */
  readonly sought: ReadonlyMap<string, number>;
  /** Its trace and the calls that it asks for, and whether each may still be waiting to run. */
  readonly made: ReadonlyMap<string, boolean>;
}

export function callLinksOf({ roots, traceId, conversationId }: Part): CallLinks {
  const activities = descendants(roots).map(({ activity }) => activity);
  const keyOf = ({ id, tool }: ToolCall) => `${activities[0]?.service} ${id} ${tool}`;
  const turns = activities.filter(({ kind }) => kind === "model");
  const caller = roots[0]?.caller;
  const sought = new Map<string, number>();
  if (conversationId === undefined) {
    const opening = activities.find(({ kind }) => kind !== "agent" && kind !== "retrieval")?.call;
    if (opening?.id !== undefined) sought.set(keyOf(opening), OPENING_CALL);
    const repeated = messagesOf(turns[0]?.history).flatMap((each) => (each.role === "assistant" ? each.calls : []));
    for (const [rank, call] of repeated.entries()) if (call.id !== undefined) sought.set(keyOf(call), rank);
    if (caller) sought.set(caller.traceId, repeated.length);
  } else if (isResponseId(conversationId)) sought.set(conversationId, 0);
  // Only the calls that a trace ends on can be waiting to run in another.
  const waiting = new Set(turns.at(-1)?.calls);
  const made = new Map([[traceId, true]]);
  for (const { responseId } of turns) if (responseId !== undefined) made.set(responseId, true);
  for (const { calls = [] } of activities)
    for (const call of calls) if (call.id !== undefined) made.set(keyOf(call), waiting.has(call));
  return { sought, made };
}

/** Whether a part that seeks a call at this rank continues the part that made it. */
export function continues(rank: number, maker: { readonly waits: boolean }): boolean {
  return maker.waits || rank !== OPENING_CALL;
}
