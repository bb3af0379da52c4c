import { LRUCache } from "lru-cache";
import { digest } from "../../../core/src/index.js";
import type { Conversation, Gate, GatedRun } from "../../../instrumentation/src/index.js";

// A handoff tool often gives the next agent its task as a user message, though a model wrote it.

/** Digests of each gate's recent tasks, which are kept even after their conversation has been evicted. */
const tasksOfGate = new WeakMap<Gate, LRUCache<string, true>>();
/** Requests with no `thread_id`. Nothing links such a run to the one that handed over to it, so they share one list. */
const threadless = new WeakSet<Conversation>();

export function noteThreadless(gatedRun: GatedRun): void {
  threadless.add(gatedRun.conversation);
}

export function noteHandedOver(gatedRun: GatedRun, text: string): void {
  const tasks = tasksOfGate.get(gatedRun.gate) ?? new LRUCache<string, true>({ max: 50_000 });
  const key = keyOf(threadOf(gatedRun), text);
  tasksOfGate.set(gatedRun.gate, tasks.set(key, true));
  // For a snapshot to keep.
  gatedRun.remember(key);
}

export function wasHandedOver(gatedRun: GatedRun, text: string): boolean {
  const key = keyOf(threadOf(gatedRun), text);
  return isRecent(gatedRun.gate, key) || gatedRun.remembers(key);
}

export function wasHandedOverWithoutThread(gate: Gate, text: string): boolean {
  return isRecent(gate, keyOf(null, text));
}

function isRecent(gate: Gate, key: string): boolean {
  return tasksOfGate.get(gate)?.get(key) === true;
}

function threadOf(gatedRun: GatedRun): string | null {
  return threadless.has(gatedRun.conversation) ? null : gatedRun.conversation.id;
}

function keyOf(thread: string | null, text: string): string {
  return digest(["handed over", thread, text], 32);
}
