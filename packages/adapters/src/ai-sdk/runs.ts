import type { Instructions, ModelMessage, ToolSet } from "ai";
import { keptIn } from "../../../core/src/index.js";
import { type Gate, GatedRun, Place } from "../../../instrumentation/src/index.js";
import { Run } from "./run.js";

/** What the SDK tells `onStart`. */
export interface Start {
  readonly callId: string;
  readonly instructions: Instructions | undefined;
  readonly messages: ModelMessage[];
  readonly tools?: ToolSet | undefined;
}

interface OpenRun {
  /** The SDK's id for the call of `generateText` or `streamText`. */
  callId: string;
  readonly gatedRun: GatedRun;
  readonly run: WeakRef<Run>;
  /** The run started outside any request, and opened its own. */
  readonly ownsRequest: boolean;
  readonly startedIn: Place | undefined;
  /** Identifies the call of `protect` whose options started the run. */
  readonly owner: object;
}

const ofGate = new WeakMap<Gate, Runs>();
/** The runs that a tagged message stands for, one for each gate. See `tag`. */
const tags = new WeakMap<ModelMessage, ReadonlyMap<Runs, Run>>();

/**
 * Tells a gate's concurrent runs apart. No id reaches all of the SDK's hooks, and a stream's later steps may run in
 * the async context of its reader, so a run is known by the objects that the SDK hands on.
 */
export class Runs {
  readonly #open = new Map<string, OpenRun>();
  /** The runs that haven't had a step yet, by their array of messages. Several may start from one array. */
  readonly #starting = new WeakMap<object, Run[]>();
  readonly #ofRun = new WeakMap<Run, OpenRun>();
  /** Each run, by the array in which the SDK collects its steps. */
  readonly #bySteps = new WeakMap<object, Run>();
  /**
   * Closes a run once it is garbage-collected, because no hook fires for a stream that nobody reads, or for some
   * failures.
   */
  readonly #abandoned = new FinalizationRegistry<OpenRun>((open) => {
    if (this.#open.get(open.callId) === open) this.close(open.callId);
  });

  static of(gate: Gate): Runs {
    return keptIn(ofGate, gate, () => new Runs());
  }

  has(callId: string): boolean {
    return this.#open.has(callId);
  }

  start({ callId, instructions, messages, tools }: Start, joined: GatedRun, owner: object): void {
    const gatedRun = joined.enclosingCall ? GatedRun.subAgent(joined.gate) : joined;
    const run = new Run(gatedRun, { instructions, messages }, tools);
    const open = {
      callId,
      gatedRun,
      run: new WeakRef(run),
      ownsRequest: joined.ownsRequest,
      startedIn: Place.current(),
      owner,
    };
    this.#open.set(callId, open);
    this.#ofRun.set(run, open);
    this.#abandoned.register(run, open);
    keptIn(this.#starting, messages, () => []).push(run);
  }

  ofStep({ steps, initialMessages }: { steps: object; initialMessages: ModelMessage[] }, owner: object): Run {
    return keptIn(this.#bySteps, steps, () => {
      const run = this.#started(initialMessages, owner);
      this.#starting.set(initialMessages, this.#starting.get(initialMessages)?.filter((each) => each !== run) ?? []);
      return run;
    });
  }

  /**
   * `prepareStep` isn't told its call's id, so two calls that start together from the same messages may get each other's
   * `Run`. A step's start shows both the id and the tagged messages, so the two runs swap ids here.
   */
  stepStarted(callId: string, messages: readonly ModelMessage[]): void {
    const [used, started] = [this.#ofRun.get(this.ofMessages(messages)), this.#open.get(callId)];
    if (!used || !started || this.#open.get(used.callId) !== used) return;
    [used.callId, started.callId] = [callId, used.callId];
    this.#open.set(started.callId, started).set(callId, used);
  }

  /**
   * Tools and the approval hook get a step's messages, but no id of its run. So this replaces one message with a copy
   * that `ofMessages` can trace back to the run. The messages in `keep` must stay the same objects.
   */
  tag(run: Run, messages: readonly ModelMessage[], keep: readonly ModelMessage[] = []): ModelMessage[] {
    const original = messages.find((message) => !keep.includes(message)) ?? messages[0];
    if (!original || tags.get(original)?.get(this) === run) return [...messages];
    const copy = { ...original };
    tags.set(copy, new Map(tags.get(original)).set(this, run));
    return messages.with(messages.indexOf(original), copy);
  }

  /** The run that showed these messages to a tool or the approval hook. */
  ofMessages(messages: readonly ModelMessage[] = []): Run {
    if (this.#starting.get(messages)?.length) return this.#started(messages);
    return messages.map((message) => tags.get(message)?.get(this)).find(Boolean) ?? this.#started(messages);
  }

  /** Runs `work` inside the run's request, if the run started outside any and so opened its own. */
  enter<Result>(callId: string, work: () => Result): Result {
    const open = this.#open.get(callId);
    return open?.ownsRequest ? open.gatedRun.enter(work) : work();
  }

  endStep(callId: string): void {
    this.#open.get(callId)?.run.deref()?.endStep();
  }

  close(callId: string, failure?: { error: unknown }): void {
    this.endStep(callId);
    this.#open.get(callId)?.gatedRun.close(failure);
    this.#open.delete(callId);
  }

  /** The latest run that started here from these messages, and hasn't had a step yet. */
  #started(messages: readonly ModelMessage[], owner?: object): Run {
    const found = this.#starting.get(messages)?.findLast((run) => {
      const open = this.#ofRun.get(run);
      return open?.startedIn === Place.current() && (!owner || open?.owner === owner);
    });
    if (found) return found;
    throw new Error(
      "spangate can't tell which run this belongs to. Give onStart and prepareStep to protect() instead of " +
        "setting them on what it returns, and use its tools only with the rest of its options.",
    );
  }
}
