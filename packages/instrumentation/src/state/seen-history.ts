import { type Content, digest, type Outcome } from "../../../core/src/index.js";
import type { OpenCall, StoredCall } from "./open-call.js";

const HEARSAY = "hearsay\0";
const BY_ROLE = { system: "system\0", user: "user\0" };
const SHOWN = "shown\0";

export interface CallName {
  readonly id: string;
  readonly tool: string;
}

interface FinishedCall {
  /** A digest of each form in which its result has been seen, or its outcome if that wasn't `ok`. */
  readonly results: string[];
  /** The call, if its verdict wasn't `allow`: it must not get a new verdict by being handed in again. */
  stopped?: StoredCall | undefined;
}

export interface StoredHistory {
  readonly waiting: readonly StoredCall[];
  readonly finished: readonly (readonly [key: string, FinishedCall])[];
  readonly messages: readonly (readonly [digest: string, turn: number])[];
  readonly turnKey: string | undefined;
}

/**
 * The calls, results and messages that a conversation has seen, by which the gate tells what in a history is new, known
 * or altered. It keeps digests, not text. In a snapshot, its key is `ledger`.
 */
export class SeenHistory {
  /** A key for the latest model turn, so that showing the same answer again doesn't add a turn. */
  turnKey: string | undefined;
  readonly #open = new Map<string, OpenCall>();
  /** Calls from a snapshot, until a request takes them up. */
  readonly #dormant: Map<string, StoredCall>;
  readonly #finished: Map<string, FinishedCall>;
  /** Results that this process recorded and hasn't yet seen in a prompt. */
  readonly #fresh = new Set<string>();
  /** Rules out at once a result whose call was never seen. It is made when the first such result comes. */
  #ids: Set<string> | undefined;
  readonly #messages: Map<string, number>;
  #unhashed: [text: string, turn: number][] = [];

  constructor(state?: StoredHistory) {
    this.#dormant = new Map(state?.waiting.map((call) => [keyOf({ id: call.id ?? "", tool: call.tool }), call]));
    this.#finished = new Map(state?.finished);
    this.#messages = new Map(state?.messages);
    this.turnKey = state?.turnKey;
  }

  knows(call: CallName): boolean {
    const key = keyOf(call);
    return this.#open.has(key) || this.#dormant.has(key) || this.#finished.has(key);
  }

  /** The call that a result answers. Some providers' results don't name the tool. */
  callWithId(id: string, tool: string | undefined): CallName | undefined {
    if (tool) return this.knows({ id, tool }) ? { id, tool } : undefined;
    const keys = (): string[] => [...this.#finished.keys(), ...this.#dormant.keys(), ...this.#open.keys()];
    this.#ids ??= new Set(keys().map(lastLineOf));
    if (!this.#ids.has(lastLineOf(id))) return undefined;
    const key = keys().findLast((each) => each.endsWith(`\n${id}`));
    return key === undefined ? undefined : { id, tool: key.slice(0, -id.length - 1) };
  }

  get hasCalls(): boolean {
    return this.#open.size + this.#dormant.size + this.#finished.size > 0;
  }

  /** Some providers use an id again in a later turn, which then takes it over. */
  add(name: CallName, call: OpenCall): void {
    this.#dormant.delete(keyOf(name));
    this.#open.set(keyOf(name), call);
    this.#ids?.add(lastLineOf(name.id));
  }

  /** The unfinished call of that name. `wake` makes one from what a snapshot kept. */
  open(name: CallName, wake: (state: StoredCall) => OpenCall): OpenCall | undefined {
    const dormant = this.#dormant.get(keyOf(name));
    if (dormant) this.add(name, wake(dormant));
    return this.#open.get(keyOf(name));
  }

  /** Replaces each call that a snapshot kept and no request has taken up. */
  reviseDormant(revise: (call: StoredCall) => StoredCall): void {
    for (const [key, call] of this.#dormant) this.#dormant.set(key, revise(call));
  }

  waitingCalls(): OpenCall[] {
    return [...this.#open.values()].filter(({ phase }) => phase === "waiting");
  }

  waitingNames(): CallName[] {
    return this.#waiting().map(({ id = "", tool }) => ({ id, tool }));
  }

  /** The calls that the host was told to run and whose results it hasn't reported. */
  unreported(): CallName[] {
    return this.#waiting().flatMap(({ id = "", tool, unreported }) => (unreported ? { id, tool } : []));
  }

  finish(name: CallName, call: OpenCall, result: { outcome: Outcome; content: Content; stopped?: StoredCall }): void {
    const key = keyOf(name);
    if (this.#open.get(key) === call) this.#open.delete(key);
    const record = this.#finished.get(key) ?? { results: [] };
    record.results.push(result.outcome === "ok" ? formOf(result.content) : result.outcome);
    record.stopped = result.stopped;
    this.#finished.set(key, record);
    this.#fresh.add(key);
  }

  forget(name: CallName): void {
    this.#finished.delete(keyOf(name));
  }

  stopped(name: CallName): StoredCall | undefined {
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

  /** A later request's history may have passed through a client, so a new form of a result no longer passes. */
  endRequest(): void {
    this.#fresh.clear();
  }

  /** Notes a message's text, or any other key, with the number of model turns that have begun. */
  note(text: string, turn: number): void {
    this.#unhashed.push([text, turn]);
    if (this.#unhashed.length > 16) this.#hashMessages();
  }

  /** How many model turns had begun when this text was last noted. */
  turnOf(text: string): number | undefined {
    this.#hashMessages();
    return this.#messages.get(digest(text, 16));
  }

  /** Notes whose message a text was, for `wasOnlySystems`. */
  noteRole(role: "system" | "user", text: string, turn: number): void {
    this.note(BY_ROLE[role] + text, turn);
  }

  /** Whether the text was noted at that turn as a system message, and not as the user's. */
  wasOnlySystems(text: string, turn: number): boolean {
    return this.turnOf(BY_ROLE.system + text) === turn && this.turnOf(BY_ROLE.user + text) !== turn;
  }

  /** Marks a message's text as one that neither the user nor the host wrote, such as what a sub-agent read. */
  noteHearsay(text: string, turn: number): void {
    this.note(HEARSAY + text, turn);
  }

  /** Whether the text is on record as the user's or the host's own message. */
  isOwnMessage(text: string): boolean {
    return this.turnOf(text) !== undefined && this.turnOf(HEARSAY + text) === undefined;
  }

  /** Notes that a prompt held this message, whether or not it was recorded. */
  noteShown(text: string): void {
    this.note(SHOWN + text, 0);
  }

  wasShown(text: string): boolean {
    return this.turnOf(text) !== undefined || this.turnOf(SHOWN + text) !== undefined;
  }

  state(): StoredHistory {
    this.#hashMessages();
    return {
      waiting: this.#waiting(),
      finished: [...this.#finished],
      messages: [...this.#messages],
      turnKey: this.turnKey,
    };
  }

  #waiting(): StoredCall[] {
    return [...this.#dormant.values(), ...this.waitingCalls().map((call) => call.stored())];
  }

  /** Hashing is put off until a text is looked up, which never happens in a conversation with only wrapped tools. */
  #hashMessages(): void {
    for (const [text, turn] of this.#unhashed) this.#messages.set(digest(text, 16), turn);
    this.#unhashed = [];
  }
}

export function keyOf({ id, tool }: CallName): string {
  return `${tool}\n${id}`;
}

/** The same for a call's key and for its id, even if the tool's name or the id has a line break. */
function lastLineOf(text: string): string {
  return text.slice(text.lastIndexOf("\n") + 1);
}

function formOf({ value }: Content): string {
  return digest(value, 16);
}
