import { LRUCache } from "lru-cache";
import { digest, keptIn, own, readContent } from "../../../core/src/index.js";
import type { Gate, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { isFields } from "../renamed-arguments.js";

// An interrupted step starts again when it resumes, and parses its calls again. A default such as a random id or the
// time then differs, and an approval holds only for the same arguments. So a call gets its earlier defaults back.

const KEPT = { max: 10_000, maxSize: 8_000_000, sizeCalculation: (json: string) => json.length };
const pausedOfGate = new WeakMap<Gate, LRUCache<string, string>>();

/**
 * Remembers a paused call's parsed arguments. The key is `call`, with its unparsed arguments, so a call that a person
 * edits meanwhile isn't found.
 */
export function notePaused(gatedRun: GatedRun, call: ModelCall, judged: unknown): void {
  const paused = keptIn(pausedOfGate, gatedRun.gate, () => new LRUCache(KEPT));
  paused.set(keyOf(gatedRun, call), JSON.stringify(readContent(judged).value));
}

/** The arguments that the call had when it paused, if that was in this process. */
export function pausedArguments(gatedRun: GatedRun, call: ModelCall): unknown {
  const json = pausedOfGate.get(gatedRun.gate)?.get(keyOf(gatedRun, call));
  return json === undefined ? undefined : JSON.parse(json);
}

export function forgetPaused(gatedRun: GatedRun, call: ModelCall): void {
  pausedOfGate.get(gatedRun.gate)?.delete(keyOf(gatedRun, call));
}

/** The `parsed` arguments, with the values from `asked` wherever the model had `given` none. */
export function withAskedDefaults(parsed: unknown, given: unknown, asked: unknown): unknown {
  const member = (value: unknown, key: string | number): unknown =>
    withAskedDefaults(value, own(given, key), own(asked, key));
  if (Array.isArray(parsed)) return parsed.map(member);
  if (isFields(parsed))
    return Object.fromEntries(Object.entries(parsed).map(([key, value]) => [key, member(value, key)]));
  if (given !== undefined) return parsed;
  if (parsed instanceof Date && typeof asked === "string") return new Date(asked);
  return typeof parsed !== "object" && typeof parsed === typeof asked ? asked : parsed;
}

function keyOf(gatedRun: GatedRun, { id, tool, arguments: args }: ModelCall): string {
  return digest([gatedRun.conversation.id, tool, id, readContent(args).value], 32);
}
