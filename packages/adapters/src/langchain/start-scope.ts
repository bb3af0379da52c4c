import { AsyncLocalStorage } from "node:async_hooks";
import { currentScope, type Scope } from "../../../instrumentation/src/index.js";

// A stream or a background job may outlive the request or the call that started it. A queue's worker has an ended scope
// too, but may serve someone else, so a run belongs to an ended scope only if it started there in time.

interface Start {
  scope: Scope | undefined;
  /** Its run's output has begun. */
  begun?: true;
}

const starts = new AsyncLocalStorage<Start>();

/** Starts a run, and notes the scope that it belongs to. */
export function noteStart<Result>(start: () => Result): Result {
  const scope = currentScope();
  return starts.run({ scope: scope && belongsTo(scope) ? scope : undefined }, start);
}

/** Passes on a run's output. Once that ends, a worker that one of its nodes started no longer belongs to its scope. */
export async function* noteEnd<Chunk>(output: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  const latest = starts.getStore();
  // A graph that is piped into inside a node has no start of its own, and mustn't end the outer run's.
  const start = latest?.begun ? undefined : latest;
  if (start) start.begun = true;
  try {
    yield* output;
  } finally {
    if (start) start.scope = undefined;
  }
}

/** Whether the running graph belongs to `scope`, which is the current one. */
export function belongsTo(scope: Scope): boolean {
  return scope.request.open || scope.call?.finished === false || starts.getStore()?.scope === scope;
}
