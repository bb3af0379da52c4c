import type { Content } from "../content/content.js";
import { fieldsAt, textsAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import { type CallEvent, type InputEvent, isMessageRole, type Outcome, type ResultEvent } from "../graph/events.js";
import type { Policy } from "../policy/policy.js";
import type { ToolPolicy } from "../policy/tool-policy.js";
import { SmallMap } from "../small-map.js";
import { echoesOf, echoesOfName } from "./echoes.js";
import type { Grant } from "./grants.js";
import { OriginIndex, type OriginState } from "./origin-index.js";
import { passageOf } from "./passage.js";
import { PendingPrompt, type PromptState } from "./prompt.js";
import { type CallProvenance, type ResultText, resultGrants } from "./result-grants.js";
import { type TrustedInput, TrustedInputs } from "./trusted-inputs.js";
import { identifierValue, parseValues, type Value } from "./values.js";

export interface TrackerState {
  readonly origins: OriginState;
  readonly prompt: PromptState;
  readonly trusted: readonly TrustedInput[];
  readonly waitingGrants: readonly (readonly [callSeq: number, readonly Grant[]])[];
}

type StoredState = TrackerState & { readonly openCalls: Iterable<readonly [seq: number, CallProvenance]> };

interface JudgedArguments {
  /** The tool's entry for this call. */
  readonly tool: ToolPolicy;
  readonly args: Content;
  readonly identifiers: readonly string[];
  readonly exposed: boolean;
  /** The plan step that the call took. */
  readonly step: string | undefined;
  /** Whether some result's fields may give an origin, so that what a format decodes counts as an echo too. */
  readonly readsFields: boolean;
}

/** Decides what each event of a conversation gives to the origin index, and from when. */
export class OriginTracker {
  readonly index: OriginIndex;
  /** If false, nothing is indexed and no value has an origin. */
  readonly enabled: boolean;
  readonly #prompt: PendingPrompt;
  readonly #trusted: TrustedInputs;
  /** A host may build a sub-agent's inputs from what the parent's model wrote, so they may echo it. */
  readonly #isSubAgent: boolean;
  /** A result gives its origins only once it has its place, when the model can have seen it. */
  readonly #waitingGrants: SmallMap<readonly Grant[]>;
  readonly #openCalls: SmallMap<CallProvenance>;

  /** A sub-agent's tracker shares the index of its `parent`. */
  constructor(policy: Policy, enabled: boolean, state?: StoredState, parent?: OriginTracker) {
    this.enabled = enabled;
    this.index = parent?.index ?? new OriginIndex(state?.origins, policy);
    this.#prompt = new PendingPrompt(state?.prompt, parent ? parent.#prompt : undefined);
    this.#trusted = new TrustedInputs(state?.trusted);
    this.#isSubAgent = parent !== undefined;
    this.#waitingGrants = new SmallMap(state?.waitingGrants);
    this.#openCalls = new SmallMap(state?.openCalls);
  }

  /** Roughly the bytes of the indexes that were built to look values up, which can be many times their text. */
  get weight(): number {
    return this.index.weight + this.#prompt.quotes.weight;
  }

  get dropped(): number {
    return this.index.dropped + this.#prompt.quotes.dropped;
  }

  input(
    { role, name, trust, seq }: InputEvent,
    { value, text, complete }: Content,
    identifiers: readonly string[],
  ): void {
    if (!this.enabled) return;
    if (isMessageRole(role) && trust === "trusted") this.#prompt.addMessage(role, { text, identifiers });
    const grant = (origins: readonly string[]): void =>
      this.index.grant({ text, identifiers, origins, mayEcho: this.#isSubAgent }, this.#sharedSeq(seq));
    // An untrusted message gives no origin of its own, but a value in it has been seen.
    if (isMessageRole(role) && trust === "untrusted") grant([]);
    if (role === "content") {
      const origins = [...(name === undefined ? [] : [`input:${name}`]), ...(trust === "trusted" ? ["trusted"] : [])];
      grant(origins);
      if (trust === "untrusted") this.#prompt.quotes.add(complete ? text : undefined);
      else this.#trusted.add({ role, name, text: typeof value === "string" ? value : JSON.stringify(value) });
    }
  }

  modelTurn(): void {
    this.index.keepArguments();
    for (const message of this.#prompt.send()) {
      this.index.grant(this.#grantOf(message));
      this.#trusted.add({ role: message.role, text: message.text });
    }
  }

  /** Takes note of a call, each time that it is judged. An exposed agent's arguments may come back as echoes. */
  call({ seq, tool: name }: CallEvent, { tool, args, identifiers, exposed, step, readsFields }: JudgedArguments): void {
    const origins = step === undefined ? [`tool:${name}`] : [`tool:${name}`, `step:${step}`];
    const verified = fieldsAt(args.value, tool.verifies);
    const noted = this.#openCalls.get(seq)?.noted?.slice() ?? [];
    let steered = false;
    if (exposed && this.enabled) {
      steered = !args.complete || this.#carriesUntrusted(tool, args.value, identifiers, verified);
      noted.push(this.index.noteArguments(echoesOf(args, identifiers, readsFields)));
      // A glob also matches a name that the model made up, which an answer such as "Unknown tool" repeats.
      if (tool.entry !== name) for (const echoes of echoesOfName(name)) noted.push(this.index.noteArguments(echoes));
    }
    this.#openCalls.set(seq, { tool: name, origins, steered, verified, noted });
  }

  contextOf(callSeq: number): CallProvenance {
    const context = this.#openCalls.get(callSeq);
    if (!context) throw new RangeError(`Event ${callSeq} is not an open call.`);
    return context;
  }

  /** `result` is undefined if it gives no origins. */
  resultArrived(callSeq: number, outcome: Outcome, tool: ToolPolicy, result: ResultText | undefined): void {
    const call = this.contextOf(callSeq);
    this.#openCalls.delete(callSeq);
    if (outcome === "stopped") for (const time of call.noted ?? []) this.index.forgetArguments(time);
    if (!result || !this.enabled) return;
    this.#waitingGrants.set(callSeq, resultGrants(tool, call, result));
  }

  resultPlaced({ call: callSeq, seq }: ResultEvent): void {
    for (const grant of this.#waitingGrants.get(callSeq) ?? []) this.index.grant(grant, this.#sharedSeq(seq));
    this.#waitingGrants.delete(callSeq);
  }

  /** The index as the next model turn will find it. If messages or results wait for that turn, it is a layer on it. */
  nextIndex(policy: Policy): OriginIndex {
    const messages = this.#prompt.peek();
    if (messages.length + this.#waitingGrants.size === 0) return this.index;
    const index = new OriginIndex(undefined, policy, this.index);
    for (const [callSeq, grants] of [...this.#waitingGrants].sort(([a], [b]) => a - b))
      for (const grant of grants) index.grant(grant, this.#sharedSeq(callSeq));
    for (const message of messages) index.grant(this.#grantOf(message));
    return index;
  }

  /** What a planner may see: the trusted inputs, without the untrusted content that they quote. */
  trustedInputs(): TrustedInput[] {
    return this.#trusted.list(this.#prompt.peek());
  }

  state(): TrackerState {
    return {
      origins: this.index.state(),
      prompt: this.#prompt.state(),
      trusted: this.#trusted.state(),
      waitingGrants: [...this.#waitingGrants],
    };
  }

  #grantOf({ role, text, identifiers }: ReturnType<PendingPrompt["peek"]>[number]): Grant {
    return { text, identifiers, origins: [role, "trusted"], mayEcho: this.#isSubAgent };
  }

  /** The index is shared, and a sub-agent's event numbers would mean other events to its parent. */
  #sharedSeq(seq: number): number | undefined {
    return this.#isSubAgent ? undefined : seq;
  }

  /** Whether the arguments hold an identifier that isn't trusted, other than one that the tool `verifies`. */
  #carriesUntrusted(
    tool: ToolPolicy,
    args: Json,
    identifiers: readonly string[],
    verified: readonly string[],
  ): boolean {
    // With cases, the result may turn out to be trusted.
    if (tool.output !== "trusted" && tool.trustedFields.length === 0 && !tool.hasCases) return false;
    const exempt = verified.length > 0 ? new Set([...verified, ...passageOf(verified).identifiers]) : undefined;
    const isUntrusted = (value: Value): boolean => !this.index.isTrusted(value);
    return (
      identifiers.some((identifier) => !exempt?.has(identifier) && isUntrusted(identifierValue(identifier))) ||
      tool.ids.some(([, paths]) =>
        textsAt(args, paths).some((text) => !exempt?.has(text) && parseValues(text).some(isUntrusted)),
      )
    );
  }
}
