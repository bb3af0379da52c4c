import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseMessageLike } from "@langchain/core/messages";
import { BaseMessage, CompiledStateGraph, coerceMessageLikeToMessage, emptyCheckpoint } from "./framework.js";
import { noteEnd, noteStart } from "./start-scope.js";

// A node can't see what its graph was invoked with, and a hook that ran first would cost the app a step of its
// recursion limit. So the adapter wraps `stream`, which `invoke` and `streamEvents` call too, and only takes note.

/** What one `invoke` or `stream` of a graph began with. */
export interface RunInput {
  /** A checkpoint id of that moment. Ids sort by time, and unlike timestamps they differ within a millisecond. */
  readonly startedAt: string;
  readonly messages: readonly BaseMessageLike[];
}

const inputs = new AsyncLocalStorage<RunInput>();
let watching = false;

export function watchRunInputs(): void {
  if (watching) return;
  watching = true;
  const graphs = CompiledStateGraph.prototype;
  // Looked up on each call, so that instrumentation which wraps the base class later still runs.
  const base: typeof graphs = Object.create(Object.getPrototypeOf(graphs), Object.getOwnPropertyDescriptors(graphs));
  graphs.stream = function (this: typeof graphs, ...parameters: Parameters<typeof graphs.stream>) {
    const messages = [Object(parameters[0]).messages ?? []].flat().map(withPresentContent);
    const startedAt = emptyCheckpoint().id;
    return inputs.run({ startedAt, messages }, () => noteStart(() => base.stream.apply(this, parameters)));
  } as typeof graphs.stream;
  // It returns before it calls `stream`, and the request may have ended by then.
  graphs.streamEvents = function (this: typeof graphs, ...parameters: Parameters<typeof graphs.streamEvents>) {
    return noteStart(() => base.streamEvents.apply(this, parameters));
  } as typeof graphs.streamEvents;
  graphs._streamIterator = function (this: typeof graphs, ...parameters: Parameters<typeof graphs._streamIterator>) {
    return noteEnd(base._streamIterator.apply(this, parameters));
  };
}

/** The input of the innermost graph that is running. */
export function currentRunInput(): RunInput | undefined {
  return inputs.getStore();
}

/** Empty if the graph has its own kind of message. */
export function messagesOfInput({ messages }: RunInput): BaseMessage[] {
  try {
    return messages.map(coerceMessageLikeToMessage);
  } catch {
    return [];
  }
}

/** Middleware may assign to a message's content. */
function withPresentContent(message: BaseMessageLike): BaseMessageLike {
  return BaseMessage.isInstance(message) ? Object.create(message, { content: { value: message.content } }) : message;
}
