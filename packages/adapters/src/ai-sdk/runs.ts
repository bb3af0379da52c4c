import type { Instructions, ModelMessage, ToolSet } from "ai";
import { type Gate, Place } from "../../../instrumentation/src/index.js";
import type { Joined } from "./join.js";
import { Run } from "./run.js";

/** What the SDK tells `onStart`. */
export interface Start {
  readonly callId: string;
  readonly instructions: Instructions | undefined;
  readonly messages: ModelMessage[];
  readonly tools?: ToolSet | undefined;
}

interface Starting {
  readonly run: Run;
  readonly place: Place | undefined;
  /** Stands for the call of `protect` whose options started it. */
  readonly owner: object;
}

const ofGate = new WeakMap<Gate, Runs>();
const marks = new WeakMap<ModelMessage, ReadonlyMap<Runs, Run>>();

/**
 * Tells a gate's concurrent runs apart. No id reaches all of the SDK's hooks, and a stream's later steps may run in
 * the async context of its reader, so a run is known by the objects that the SDK hands on.
 */
export class Runs {
  readonly #open = new Map<string, Joined & { readonly run: WeakRef<Run>; takenBy?: string }>();
  /** The runs that haven't had a step yet, by their array of messages. Several may start from one array. */
  readonly #starting = new WeakMap<object, Starting[]>();
  /** The id that each run is open under. */
  readonly #ids = new WeakMap<Run, string>();
  /** If call A got the `Run` of call B, which started from the same messages, this maps A's id to B's. */
  readonly #taken = new Map<string, string>();
  readonly #bySteps = new WeakMap<object, Run>();
  /** No hook tells of a stream that nobody reads, or of some failures. */
  readonly #abandoned = new FinalizationRegistry<string>((id) => this.#close(id));

  static of(gate: Gate): Runs {
    const runs = ofGate.get(gate) ?? new Runs();
    ofGate.set(gate, runs);
    return runs;
  }

  has(callId: string): boolean {
    return this.#open.has(this.#idOf(callId));
  }

  start({ callId, instructions, messages, tools }: Start, joined: Joined, owner: object): void {
    const run = new Run(joined.gatedRun, { instructions, messages }, tools);
    this.#open.set(callId, { ...joined, run: new WeakRef(run) });
    this.#ids.set(run, callId);
    this.#abandoned.register(run, callId);
    this.#starting.set(messages, [...(this.#starting.get(messages) ?? []), { run, place: Place.current(), owner }]);
  }

  ofStep({ steps, initialMessages }: { steps: object; initialMessages: ModelMessage[] }, owner: object): Run {
    const known = this.#bySteps.get(steps);
    if (known) return known;
    const run = this.#started(initialMessages, owner);
    this.#starting.set(initialMessages, this.#starting.get(initialMessages)?.filter((each) => each.run !== run) ?? []);
    this.#bySteps.set(steps, run);
    return run;
  }

  /**
   * `prepareStep` isn't told its call's id, so two calls that start together from the same messages may get each other's
   * `Run`. A step's start shows both the id and the marked messages, and so which run the call's later events are about.
   */
  stepStarted(callId: string, messages: readonly ModelMessage[]): void {
    const id = this.#ids.get(this.ofMessages(messages));
    const open = id === undefined ? undefined : this.#open.get(id);
    if (!open || id === undefined || id === callId) return;
    open.takenBy = callId;
    this.#taken.set(callId, id);
  }

  /** The step's messages, with one replaced by a copy that stands for the run. `keep` must stay the same objects. */
  mark(run: Run, messages: readonly ModelMessage[], keep: readonly ModelMessage[] = []): ModelMessage[] {
    const original = messages.find((message) => !keep.includes(message)) ?? messages[0];
    if (!original || marks.get(original)?.get(this) === run) return [...messages];
    const copy = { ...original };
    marks.set(copy, new Map(marks.get(original)).set(this, run));
    return messages.with(messages.indexOf(original), copy);
  }

  /** The run that showed these messages to a tool or the approval hook. */
  ofMessages(messages: readonly ModelMessage[] = []): Run {
    if (this.#starting.get(messages)?.length) return this.#started(messages);
    for (const message of messages) {
      const run = marks.get(message)?.get(this);
      if (run) return run;
    }
    return this.#started(messages);
  }

  /** Runs `work` inside the request that a run opened, if it opened one. */
  enter<Result>(callId: string, work: () => Result): Result {
    const open = this.#open.get(this.#idOf(callId));
    return open?.isAlone ? open.gatedRun.enter(work) : work();
  }

  endStep(callId: string): void {
    this.#open.get(this.#idOf(callId))?.run.deref()?.endStep();
  }

  close(callId: string, failure?: { error: unknown }): void {
    const id = this.#idOf(callId);
    // A call may be closed twice, and by then its id leads to the run that another call took.
    if ((this.#open.get(id)?.takenBy ?? callId) === callId) this.#close(id, failure);
  }

  #close(id: string, failure?: { error: unknown }): void {
    const open = this.#open.get(id);
    open?.run.deref()?.endStep();
    open?.gatedRun.close(failure);
    this.#open.delete(id);
    this.#taken.delete(open?.takenBy ?? "");
  }

  #idOf(callId: string): string {
    return this.#taken.get(callId) ?? callId;
  }

  #started(messages: readonly ModelMessage[], owner?: object): Run {
    const found = this.#starting
      .get(messages)
      ?.findLast((each) => each.place === Place.current() && each.owner === (owner ?? each.owner));
    if (found) return found.run;
    throw new Error(
      "spangate can't tell which run this belongs to. Give onStart and prepareStep to protect() instead of " +
        "setting them on what it returns, and use its tools only with the rest of its options.",
    );
  }
}
