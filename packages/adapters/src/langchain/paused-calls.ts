import { LRUCache } from "lru-cache";
import { digest, readContent } from "../../../core/src/index.js";
import type { Gate, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";

// A tool that interrupts itself starts again on resuming. It must get the same defaults, or lose its approval.

const KEPT_CHARACTERS = 8_000_000;
const pausedOfGate = new WeakMap<Gate, LRUCache<string, string>>();

/** `call` has the arguments from before the schema, so that a call that a person edits meanwhile is another. */
export function notePaused(gatedRun: GatedRun, call: ModelCall, judged: unknown): void {
  const paused =
    pausedOfGate.get(gatedRun.gate) ??
    new LRUCache<string, string>({ max: 10_000, maxSize: KEPT_CHARACTERS, sizeCalculation: (json) => json.length });
  pausedOfGate.set(gatedRun.gate, paused.set(keyOf(gatedRun, call), JSON.stringify(readContent(judged).value)));
}

/** The arguments that the call had when it paused, if that was in this process. */
export function pausedArguments(gatedRun: GatedRun, call: ModelCall): unknown {
  const json = pausedOfGate.get(gatedRun.gate)?.get(keyOf(gatedRun, call));
  return json === undefined ? undefined : JSON.parse(json);
}

export function forgetPaused(gatedRun: GatedRun, call: ModelCall): void {
  pausedOfGate.get(gatedRun.gate)?.delete(keyOf(gatedRun, call));
}

function keyOf(gatedRun: GatedRun, { id, tool, arguments: args }: ModelCall): string {
  return digest([gatedRun.conversation.id, tool, id, readContent(args).value], 32);
}
