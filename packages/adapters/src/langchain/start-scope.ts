import { AsyncLocalStorage } from "node:async_hooks";
import { Place } from "../../../instrumentation/src/index.js";

// A stream or a background job may outlive the request or the call that started it. A queue's worker outlives one too,
// but may serve someone else. So a run belongs to a place that has ended only if it started there before the end.

interface Start {
  place: Place | undefined;
  /** Its run's output has begun. */
  begun?: true;
}

const starts = new AsyncLocalStorage<Start>();

/** Starts a run, and notes the place that it belongs to. */
export function noteStart<Result>(start: () => Result): Result {
  const place = Place.current();
  return starts.run({ place: place && belongsTo(place) ? place : undefined }, start);
}

/** Passes on a run's output. Once that ends, a worker that one of its nodes started no longer belongs to its place. */
export async function* noteEnd<Chunk>(output: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  const latest = starts.getStore();
  // A graph that is piped into inside a node has no start of its own, and mustn't end the outer run's.
  const start = latest?.begun ? undefined : latest;
  if (start) start.begun = true;
  try {
    yield* output;
  } finally {
    if (start) start.place = undefined;
  }
}

/** Whether the running graph belongs to `place`, which is the current one. */
export function belongsTo(place: Place): boolean {
  return !place.ended || starts.getStore()?.place === place;
}
