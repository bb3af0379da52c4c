import type { GatedCall } from "../../instrumentation/src/index.js";

/** A tool's stream, whose code runs as part of its call. Otherwise it would run in the context of whoever reads it. */
export function readWithin(call: Pick<GatedCall, "within">, stream: AsyncIterable<unknown>): AsyncIterable<unknown> {
  const iterator = call.within(() => stream[Symbol.asyncIterator]());
  const within: AsyncIterator<unknown> = {
    next: () => call.within(() => iterator.next()),
    return: async () => (await call.within(() => iterator.return?.())) ?? { done: true, value: undefined },
  };
  return { [Symbol.asyncIterator]: () => within };
}
