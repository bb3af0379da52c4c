import { isDeepStrictEqual as same } from "node:util";
import type { ModelEvent } from "./model-graph.js";
import { isEcho } from "./model-origins.js";
import { listOf, matches, recordsIn, valuesIn, wordsAt } from "./vocabulary.js";

type Events = readonly ModelEvent[];
type Call = Extract<ModelEvent, { kind: "call" }>;

export interface Limited {
  readonly values: readonly string[];
  readonly deny?: unknown;
  readonly min?: number | string;
  readonly max?: number | string;
}

export function isDenied({ values, deny }: Limited): boolean {
  return values.some((word) => listOf(deny).some((pattern) => matches(String(pattern), word)));
}

/** Each value must be a number within every bound, and there must be a bound. */
export function isOutOfBounds(events: Events, call: Call, guard: Limited): boolean {
  return (["min", "max"] as const).some((key) => {
    const written = guard[key];
    if (written === undefined) return false;
    const bounds = typeof written === "number" ? [written] : fieldBounds(events, call, written, guard.values);
    const keeps = (value: number) => bounds.every((bound) => (key === "min" ? value >= bound : value <= bound));
    return guard.values.some((word) => bounds.length === 0 || !keeps(Number(word)));
  });
}

/** The earlier calls of the tool that hold a place. A refused one gives its place back once the model has been told. */
export function placesTaken(events: Events, seq: number, wasBlocked: (seq: number) => boolean): number {
  const { tool, model } = events[seq] as Call;
  const wasRefused = (call: number) =>
    events.slice(0, model).some((event) => event.kind === "result" && event.call === call && !event.ran);
  return events
    .slice(0, seq)
    .filter((event, at) => event.kind === "call" && event.tool === tool && !wasBlocked(at) && !wasRefused(at)).length;
}

/** The field in the records that the call names by their id, or else in all. With an echo among them there is no bound. */
function fieldBounds(events: Events, call: Call, origin: string, amounts: readonly string[]): number[] {
  const [tool, field] = origin.slice("field:".length).split("#");
  const isResult = (event: ModelEvent) => event.kind === "result" && event.tool === tool && event.ran && !event.error;
  // A result that only repeats an earlier one can't be an echo of what the agent wrote in between.
  const records = events.slice(0, call.model).flatMap((event, seq) =>
    isResult(event) && !events.slice(0, seq).some((earlier) => isResult(earlier) && same(earlier.result, event.result))
      ? recordsIn(event.result)
          .map((record) => ({ seq, ids: wordsAt(record, "id"), bounds: wordsAt(record, field) }))
          .filter(({ bounds }) => bounds.length > 0)
      : [],
  );
  const names = valuesIn(call.args);
  for (const amount of amounts) names.splice(names.indexOf(amount), 1);
  const named = records.filter(({ ids }) => ids.some((id) => names.includes(id)));
  const counting = named.length > 0 ? named : records;
  if (counting.some(({ seq, bounds }) => bounds.some((word) => isEcho(events, seq, word)))) return [];
  return counting.flatMap(({ bounds }) => bounds.map(Number)).filter(Number.isFinite);
}
