import { EventGraph } from "./event-graph.js";
import {
  type CallEvent,
  type ConversationEvent,
  exposes,
  type InputEvent,
  type ModelEvent,
  type ResultEvent,
  resultExposes,
} from "./events.js";

type Facts<Event> = Omit<Event, "kind" | "seq" | "turn" | "model">;

export interface EventLogState {
  readonly events: readonly ConversationEvent[];
  /** Results that have arrived and don't have their place yet. */
  readonly finished: readonly Facts<ResultEvent>[];
}

/**
 * Puts events in transcript order. A result waits for the next input or model turn, and then takes its place in call
 * order, so that it doesn't matter which tool finished first.
 */
export class EventLog {
  readonly graph = new EventGraph();
  #finished: Facts<ResultEvent>[];
  #turn = 0;
  /** The model turn that calls can still join. */
  #openTurn: number | undefined;
  #exposed = false;
  readonly #onResult: (event: ResultEvent) => void;

  /** `onResult` is called with each result as it takes its place. */
  constructor(onResult: (event: ResultEvent) => void, state?: EventLogState) {
    this.#onResult = onResult;
    for (const event of state?.events ?? []) this.#add(event);
    this.#finished = [...(state?.finished ?? [])];
  }

  /** Whether the log holds a source or a tool's error, not counting results that wait for their place. */
  get exposed(): boolean {
    return this.#exposed;
  }

  /** Whether the conversation is exposed, or will be by its next turn. */
  get exposedByNextTurn(): boolean {
    return this.#exposed || this.#finished.some(resultExposes);
  }

  /** How many model turns have begun. */
  get turns(): number {
    return this.#turn;
  }

  /** The number of events, counting results that wait for their place. */
  get length(): number {
    return this.graph.events.length + this.#finished.length;
  }

  /** Whether a call that starts now implies a model turn. `sameTurn` says that the model made it with its siblings. */
  needsTurn(sameTurn = false): boolean {
    return this.#openTurn === undefined || (!sameTurn && this.#finished.length > 0);
  }

  input({ role, name, trust, identifiers }: Facts<InputEvent>): InputEvent {
    this.placeResults();
    return this.#add({
      kind: "input",
      seq: this.graph.events.length,
      turn: this.#turn,
      role,
      name,
      trust,
      identifiers,
    });
  }

  modelTurn(): ModelEvent {
    this.placeResults();
    return this.#add({ kind: "model", seq: this.graph.events.length, turn: this.#turn + 1 });
  }

  /** Adds a call to the open model turn. */
  call({ tool, sensitive, identifiers, writes }: Facts<CallEvent>): CallEvent {
    const model = this.#openTurn ?? this.modelTurn().seq;
    const seq = this.graph.events.length;
    return this.#add({ kind: "call", seq, turn: this.#turn, model, tool, sensitive, identifiers, writes });
  }

  finish(facts: Facts<ResultEvent>): void {
    this.#finished.push(facts);
  }

  placeResults(): void {
    if (this.#finished.length === 0) return;
    const finished = this.#finished;
    if (finished.length > 1) finished.sort((a, b) => a.call - b.call);
    this.#finished = [];
    for (const { tool, call, outcome, trust, identifiers, reads } of finished) {
      const seq = this.graph.events.length;
      this.#onResult(
        this.#add({ kind: "result", seq, turn: this.#turn, tool, call, outcome, trust, identifiers, reads }),
      );
    }
  }

  state(): EventLogState {
    return { events: this.graph.events, finished: this.#finished };
  }

  #add<Event extends ConversationEvent>(event: Event): Event {
    this.graph.add(event);
    this.#turn = event.turn;
    if (event.kind !== "call") this.#openTurn = event.kind === "model" ? event.seq : undefined;
    this.#exposed ||= exposes(event);
    return event;
  }
}
