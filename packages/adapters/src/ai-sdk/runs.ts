import type { Instructions, ModelMessage, ToolSet } from "ai";
import { currentScope, type Scope } from "../../../instrumentation/src/scope.js";
import type { Settings } from "../../../instrumentation/src/settings.js";
import type { Joined } from "./join.js";
import { Run } from "./run.js";

/** What the SDK tells `onStart`. */
export interface Start {
  readonly callId: string;
  readonly instructions: Instructions | undefined;
  readonly messages: ModelMessage[];
  readonly tools?: ToolSet | undefined;
}

const ofGate = new WeakMap<Settings, Runs>();
const marks = new WeakMap<ModelMessage, ReadonlyMap<Runs, Run>>();

/**
 * Tells a gate's concurrent runs apart. No id reaches all of the SDK's hooks, and a stream's later steps may run in
 * the async context of its reader, so a run is known by the objects that the SDK hands on.
 */
export class Runs {
  readonly #open = new Map<string, Joined & { readonly run: WeakRef<Run> }>();
  /** The runs that haven't had a step yet, by their array of messages. Several may start from one array. */
  readonly #starting = new WeakMap<object, { readonly run: Run; readonly scope: Scope | undefined }[]>();
  readonly #bySteps = new WeakMap<object, Run>();
  /** No hook tells of a stream that nobody reads, or of some failures. */
  readonly #abandoned = new FinalizationRegistry<string>((callId) => this.close(callId));

  static of(settings: Settings): Runs {
    const runs = ofGate.get(settings) ?? new Runs();
    ofGate.set(settings, runs);
    return runs;
  }

  has(callId: string): boolean {
    return this.#open.has(callId);
  }

  start({ callId, instructions, messages, tools }: Start, joined: Joined): void {
    const run = new Run(joined.session, { instructions, messages }, tools);
    this.#open.set(callId, { ...joined, run: new WeakRef(run) });
    this.#abandoned.register(run, callId);
    this.#starting.set(messages, [...(this.#starting.get(messages) ?? []), { run, scope: currentScope() }]);
  }

  ofStep({ steps, initialMessages }: { steps: object; initialMessages: ModelMessage[] }): Run {
    const known = this.#bySteps.get(steps);
    if (known) return known;
    const run = this.#started(initialMessages);
    this.#starting.set(initialMessages, this.#starting.get(initialMessages)?.filter((each) => each.run !== run) ?? []);
    this.#bySteps.set(steps, run);
    return run;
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
    const own = this.#open.get(callId)?.own;
    return own ? own.enter(work) : work();
  }

  endStep(callId: string): void {
    this.#open.get(callId)?.run.deref()?.endStep();
  }

  close(callId: string, failure?: { error: unknown }): void {
    this.endStep(callId);
    this.#open.get(callId)?.session.close(failure);
    this.#open.delete(callId);
  }

  #started(messages: readonly ModelMessage[]): Run {
    const found = this.#starting.get(messages)?.findLast(({ scope }) => scope === currentScope());
    if (found) return found.run;
    throw new Error(
      "spangate can't tell which run this belongs to. Give onStart and prepareStep to protect() instead of " +
        "setting them on what it returns, and use its tools only with the rest of its options.",
    );
  }
}
