import { LRUCache } from "lru-cache";
import { digest, keptIn } from "../../../core/src/index.js";
import type { Conversation, Gate, GatedRun } from "../../../instrumentation/src/index.js";

// A handoff tool often gives the next agent its task as a user message, though a model wrote it. Such texts are
// remembered, so that they don't pass for the user's.

/** Digests of each gate's recent tasks, which are kept even after their conversation has been evicted. */
const tasksOfGate = new WeakMap<Gate, LRUCache<string, true>>();
/** Requests with no `thread_id`. Nothing links such a run to the one that handed over to it, so they share one list. */
export const threadless = new WeakSet<Conversation>();

export function noteHandedOver(gatedRun: GatedRun, text: string): void {
  const key = keyOf(gatedRun, text);
  keptIn(tasksOfGate, gatedRun.gate, () => new LRUCache({ max: 50_000 })).set(key, true);
  // For a snapshot to keep.
  gatedRun.remember(key);
}

export function wasHandedOver(gatedRun: GatedRun, text: string): boolean {
  const key = keyOf(gatedRun, text);
  return tasksOfGate.get(gatedRun.gate)?.get(key) || gatedRun.remembers(key);
}

export function wasHandedOverWithoutThread(gate: Gate, text: string): boolean {
  return tasksOfGate.get(gate)?.get(keyOf(undefined, text)) === true;
}

function keyOf(gatedRun: GatedRun | undefined, text: string): string {
  const thread = gatedRun && !threadless.has(gatedRun.conversation) ? gatedRun.conversation.id : null;
  return digest(["handed over", thread, text], 32);
}
