import { type Content, digest, isStopped, type Outcome } from "../../../core/src/index.js";
import type { CallState, LiveCall } from "../call/call.js";
import type { ToolCall } from "../history/messages.js";

const HEARSAY = "hearsay\0";
const SHOWN = "shown\0";

type CallName = Pick<ToolCall, "id" | "tool">;

interface FinishedCall {
  /** The forms in which its result has been seen, or its outcome if that wasn't `ok`. */
  readonly results: string[];
  /** Its state, if its verdict wasn't `allow`: it must not get a fresh one by being handed in again. */
  stopped?: CallState | undefined;
}

export interface LedgerState {
  readonly waiting: readonly CallState[];
  readonly finished: readonly (readonly [key: string, FinishedCall])[];
  readonly messages: readonly (readonly [digest: string, turn: number])[];
  readonly turnKey: string | undefined;
}

/** What the gate has seen of a framework's message history, so that it can tell the new from the known and the altered. */
export class Ledger {
  /** The adapter's name for the latest model turn. */
  turnKey: string | undefined;
  readonly #open = new Map<string, LiveCall>();
  /** Calls from a snapshot, until a request takes them up. */
  readonly #dormant: Map<string, CallState>;
  readonly #finished: Map<string, FinishedCall>;
  /** Results that this process recorded and hasn't yet seen in a prompt. */
  readonly #fresh = new Set<string>();
  readonly #messages: Map<string, number>;
  #unhashed: [text: string, turn: number][] = [];

  constructor(state?: LedgerState) {
    this.#dormant = new Map(state?.waiting.map((call) => [keyOf({ id: call.id ?? "", tool: call.tool }), call]));
    this.#finished = new Map(state?.finished);
    this.#messages = new Map(state?.messages);
    this.turnKey = state?.turnKey;
  }

  knows(call: CallName): boolean {
    const key = keyOf(call);
    return this.#open.has(key) || this.#dormant.has(key) || this.#finished.has(key);
  }

  get hasCalls(): boolean {
    return this.#open.size + this.#dormant.size + this.#finished.size > 0;
  }

  /** Some providers use an id again in a later turn, which then takes it over. */
  add(name: CallName, call: LiveCall): void {
    this.#dormant.delete(keyOf(name));
    this.#open.set(keyOf(name), call);
  }

  /** The unfinished call of that name. `wake` makes one from what a snapshot kept. */
  open(name: CallName, wake: (state: CallState) => LiveCall): LiveCall | undefined {
    const dormant = this.#dormant.get(keyOf(name));
    if (dormant) this.add(name, wake(dormant));
    return this.#open.get(keyOf(name));
  }

  waitingCalls(): LiveCall[] {
    return [...this.#open.values()].filter(({ phase }) => phase === "waiting");
  }

  finished(name: CallName, call: LiveCall, outcome: Outcome, result: Content): void {
    const key = keyOf(name);
    if (this.#open.get(key) === call) this.#open.delete(key);
    const record = this.#finished.get(key) ?? { results: [] };
    record.results.push(outcome === "ok" ? formOf(result) : outcome);
    record.stopped = isStopped(call.decision) && call.decision.enforced ? call.state() : undefined;
    this.#finished.set(key, record);
    this.#fresh.add(key);
  }

  stoppedState(name: CallName): CallState | undefined {
    return this.#finished.get(keyOf(name))?.stopped;
  }

  /**
   * Whether a history shows a finished call's result as it was, and remembers the form. A framework may reshape a
   * result on its way to the model, so its first form in the request that ran it is right too.
   */
  confirms(name: CallName, outcome: Outcome, result: Content): boolean {
    const key = keyOf(name);
    const record = this.#finished.get(key);
    const form = formOf(result);
    const fresh = this.#fresh.delete(key);
    if (!record || record.results.includes(form)) return true;
    record.results.push(form);
    // An error has exposed the conversation already, and a denial holds the words of whoever denied it.
    return fresh || record.results.includes("error") || (outcome === "stopped" && record.results.includes(outcome));
  }

  /** From here on, histories may have passed through a client. */
  endRequest(): void {
    this.#fresh.clear();
  }

  noteMessage(text: string, turn: number): void {
    this.#unhashed.push([text, turn]);
    if (this.#unhashed.length > 16) this.#hashMessages();
  }

  /** How many model turns had begun when this text was last recorded as a message. */
  turnOfMessage(text: string): number | undefined {
    this.#hashMessages();
    return this.#messages.get(digest(text, 16));
  }

  /** Marks a message's text as one that neither the user nor the host wrote, such as what a sub-agent read. */
  noteHearsay(text: string, turn: number): void {
    this.noteMessage(HEARSAY + text, turn);
  }

  /** Whether the text is on record as the user's or the host's own message. */
  isOwnMessage(text: string): boolean {
    return this.turnOfMessage(text) !== undefined && this.turnOfMessage(HEARSAY + text) === undefined;
  }

  /** Notes that a prompt held this message, whether or not it was recorded. */
  noteShown(text: string): void {
    this.noteMessage(SHOWN + text, 0);
  }

  wasShown(text: string): boolean {
    return this.turnOfMessage(text) !== undefined || this.turnOfMessage(SHOWN + text) !== undefined;
  }

  state(): LedgerState {
    this.#hashMessages();
    return {
      waiting: [...this.#dormant.values(), ...this.waitingCalls().map((call) => call.state())],
      finished: [...this.#finished],
      messages: [...this.#messages],
      turnKey: this.turnKey,
    };
  }

  /** Put off, since a conversation with no adapter never asks. */
  #hashMessages(): void {
    for (const [text, turn] of this.#unhashed) this.#messages.set(digest(text, 16), turn);
    this.#unhashed = [];
  }
}

export function keyOf({ id, tool }: CallName): string {
  return `${tool}\n${id}`;
}

function formOf({ value }: Content): string {
  return digest(value, 16);
}
