import { AsyncLocalStorage } from "node:async_hooks";
import type { BaseMessageLike } from "@langchain/core/messages";
import { keptIn } from "../../../core/src/index.js";
import { Place } from "../../../instrumentation/src/index.js";
import { namespaceOfGraph } from "./checkpoints.js";
import { BaseMessage, CompiledStateGraph, emptyCheckpoint, getConfig } from "./framework.js";

// A run is one `invoke` or `stream` of a graph. A node can't see how its run began, and a hook that ran first would cost
// the app a step of its recursion limit. So the adapter wraps `stream`, which `invoke` calls too, and only takes note.

/** What the adapter keeps from one step of a run to the next. */
interface Run {
  /** The texts of the user and system messages that the state had at the first step. */
  firstTexts?: ReadonlySet<string>;
  /** Middleware may put a copy with the same id in its place, as piiMiddleware does. */
  latestAnswer?: BaseMessage;
}

/** What a run began with. */
export interface RunInput {
  /** A checkpoint id of that moment. Ids sort by time, and unlike timestamps they differ within a millisecond. */
  readonly startedAt: string;
  readonly messages: readonly BaseMessageLike[];
  /** Set by the first task that compares this input with the state. The other tasks of the first step wait for it. */
  compared?: Promise<void> | undefined;
}

interface Start {
  readonly input: RunInput | undefined;
  /** The request or the call that the run started in, until its output ends. */
  place: Place | undefined;
  outputBegan?: true;
}

const starts = new AsyncLocalStorage<Start>();
const runsOfWriter = new WeakMap<object, WeakMap<object, Map<string, Run>>>();
let watching = false;

/**
 * LangGraph gives a run no id, so it is known by its `writer` and `control` objects. The app may pass its own, and
 * subgraphs inherit both, so the thread and the graph's namespace are part of the key.
 */
export function currentRun(): Run | undefined {
  const { writer, control = writer, configurable } = getConfig() ?? {};
  if (!writer || !control) return undefined;
  const runsOfControl = keptIn(runsOfWriter, writer, () => new WeakMap());
  const runs = keptIn(runsOfControl, control, () => new Map());
  return keptIn(runs, `${configurable?.thread_id}\n${namespaceOfGraph(configurable)}`, () => ({}));
}

/** The input of the innermost graph that is running. */
export function currentRunInput(): RunInput | undefined {
  return starts.getStore()?.input;
}

/**
 * Whether the running graph belongs to `place`, which is the current one. A stream may outlive the request or the call
 * that started it. So may a queue's worker, but that may go on to serve someone else. So a run belongs to a place that
 * has ended only if it started there before the end.
 */
export function belongsTo(place: Place): boolean {
  return !place.ended || starts.getStore()?.place === place;
}

export function watchRuns(): void {
  if (watching) return;
  watching = true;
  const graphs = CompiledStateGraph.prototype;
  // Looked up on each call, so that instrumentation which wraps the base class later still runs.
  const base: typeof graphs = Object.create(Object.getPrototypeOf(graphs), Object.getOwnPropertyDescriptors(graphs));
  graphs.stream = function (this: typeof graphs, ...parameters: Parameters<typeof graphs.stream>) {
    const messages = [Object(parameters[0]).messages ?? []].flat().map(withPresentContent);
    return noteStart({ startedAt: emptyCheckpoint().id, messages }, () => base.stream.apply(this, parameters));
  } as typeof graphs.stream;
  // `streamEvents` returns before it calls `stream`, and the request may have ended by then, so the start is noted here
  // too.
  graphs.streamEvents = function (this: typeof graphs, ...parameters: Parameters<typeof graphs.streamEvents>) {
    return noteStart(currentRunInput(), () => base.streamEvents.apply(this, parameters));
  } as typeof graphs.streamEvents;
  graphs._streamIterator = function (this: typeof graphs, ...parameters: Parameters<typeof graphs._streamIterator>) {
    return noteEnd(base._streamIterator.apply(this, parameters));
  };
}

function noteStart<Result>(input: RunInput | undefined, start: () => Result): Result {
  const place = Place.current();
  return starts.run({ input, place: place && belongsTo(place) ? place : undefined }, start);
}

/** Passes on a run's output. Once that ends, a worker that one of its nodes started no longer belongs to its place. */
async function* noteEnd<Chunk>(output: AsyncIterable<Chunk>): AsyncGenerator<Chunk> {
  const latest = starts.getStore();
  // A graph that is piped into inside a node has no start of its own, and mustn't end the outer run's.
  const start = latest?.outputBegan ? undefined : latest;
  if (start) start.outputBegan = true;
  try {
    yield* output;
  } finally {
    if (start) start.place = undefined;
  }
}

/** A view of the message that keeps its present content, even if middleware later assigns other content to it. */
function withPresentContent(message: BaseMessageLike): BaseMessageLike {
  return BaseMessage.isInstance(message) ? Object.create(message, { content: { value: message.content } }) : message;
}
