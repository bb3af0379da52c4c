import { LRUCache } from "lru-cache";
import { digest } from "../../../core/src/index.js";
import type { Request, Settings } from "../../../instrumentation/src/index.js";

// A handoff tool often gives the next agent its task as a user message, though a model wrote it.

/** Digests of each gate's recent tasks, which are kept even after their conversation has been evicted. */
const tasksOfGate = new WeakMap<Settings, LRUCache<string, true>>();
/** Requests with no `thread_id`. Nothing links such a run to the one that handed over to it, so they share one list. */
const threadless = new WeakSet<Request>();

export function noteThreadless(request: Request): void {
  threadless.add(request);
}

export function noteHandedOver(request: Request, text: string): void {
  const tasks = tasksOfGate.get(request.settings) ?? new LRUCache<string, true>({ max: 50_000 });
  const key = keyOf(threadOf(request), text);
  tasksOfGate.set(request.settings, tasks.set(key, true));
  // For a snapshot to keep.
  request.use(({ ledger, engine }) => ledger.noteMessage(key, engine.log.turns));
}

export function wasHandedOver(request: Request, text: string): boolean {
  const key = keyOf(threadOf(request), text);
  return isRecent(request.settings, key) || request.use(({ ledger }) => ledger.turnOfMessage(key) !== undefined);
}

export function wasHandedOverWithoutThread(settings: Settings, text: string): boolean {
  return isRecent(settings, keyOf(null, text));
}

function isRecent(settings: Settings, key: string): boolean {
  return tasksOfGate.get(settings)?.get(key) === true;
}

function threadOf(request: Request): string | null {
  return threadless.has(request) ? null : request.id;
}

function keyOf(thread: string | null, text: string): string {
  return digest(["handed over", thread, text], 32);
}
