import { LRUCache } from "lru-cache";
import { digest, readContent } from "../../../core/src/index.js";
import type { Request, Settings, ToolCall } from "../../../instrumentation/src/index.js";

// A tool that interrupts itself starts again on resuming. It must get the same defaults, or lose its approval.

const KEPT_CHARACTERS = 8_000_000;
const pausedOfGate = new WeakMap<Settings, LRUCache<string, string>>();

/** `call` has the arguments from before the schema, so that a call that a person edits meanwhile is another. */
export function notePaused(request: Request, call: ToolCall, judged: unknown): void {
  const paused =
    pausedOfGate.get(request.settings) ??
    new LRUCache<string, string>({ max: 10_000, maxSize: KEPT_CHARACTERS, sizeCalculation: (json) => json.length });
  pausedOfGate.set(request.settings, paused.set(keyOf(request, call), JSON.stringify(readContent(judged).value)));
}

/** The arguments that the call had when it paused, if that was in this process. */
export function pausedArguments(request: Request, call: ToolCall): unknown {
  const json = pausedOfGate.get(request.settings)?.get(keyOf(request, call));
  return json === undefined ? undefined : JSON.parse(json);
}

export function forgetPaused(request: Request, call: ToolCall): void {
  pausedOfGate.get(request.settings)?.delete(keyOf(request, call));
}

function keyOf(request: Request, { id, tool, arguments: args }: ToolCall): string {
  return digest([request.id, tool, id, readContent(args).value], 32);
}
