import type { Content } from "../content/content.js";
import { textsAt } from "../content/fields.js";
import type { Json } from "../content/json.js";
import type { InputEvent } from "../graph/events.js";
import type { ToolPolicy } from "../policy/policy.js";
import { type Grant, OriginIndex, type OriginState } from "./origin-index.js";
import { Prompt, type PromptState } from "./prompt.js";
import { passageOf } from "./result-grants.js";
import { type TrustedInput, TrustedInputs } from "./trusted-inputs.js";
import { identifierValue, parseValues, type Value } from "./values.js";

export interface TrackerState {
  readonly origins: OriginState;
  readonly prompt: PromptState;
  readonly trusted: readonly TrustedInput[];
  readonly waitingGrants: readonly (readonly [callSeq: number, readonly Grant[]])[];
}

/** Decides what each event of a conversation gives to the origin index, and from when. */
export class OriginTracker {
  readonly index: OriginIndex;
  readonly #prompt: Prompt;
  readonly #trusted: TrustedInputs;
  /** A host may build a sub-agent's inputs from what the parent's model wrote, so they may echo it. */
  readonly #inputsMayEcho: boolean;
  /** A result gives its origins only once it has its place, when the model can have seen it. */
  readonly #waitingGrants: Map<number, readonly Grant[]>;

  /** A sub-agent's tracker shares the index of its `parent`. */
  constructor(state: TrackerState | undefined, parent: OriginTracker | undefined) {
    this.index = parent?.index ?? new OriginIndex(state?.origins);
    this.#prompt = new Prompt(state?.prompt, parent ? parent.#prompt : undefined);
    this.#trusted = new TrustedInputs(state?.trusted);
    this.#inputsMayEcho = parent !== undefined;
    this.#waitingGrants = new Map(state?.waitingGrants);
  }

  /** Roughly the bytes of the indexes that were built to look values up, which can be many times their text. */
  get weight(): number {
    return this.index.weight + this.#prompt.weight;
  }

  get dropped(): number {
    return this.index.dropped + this.#prompt.dropped;
  }

  input({ role, name, trust }: InputEvent, { value, text, complete }: Content, identifiers: readonly string[]): void {
    if ((role === "system" || role === "user") && trust === "trusted")
      this.#prompt.addMessage(role, { text, identifiers });
    if (role === "content") {
      const origins = [...(name === undefined ? [] : [`input:${name}`]), ...(trust === "trusted" ? ["trusted"] : [])];
      this.index.grant({ text, identifiers, origins, mayEcho: this.#inputsMayEcho });
      if (trust === "untrusted") this.#prompt.addUntrusted(complete ? text : undefined);
      else this.#trusted.add({ role, name, text: typeof value === "string" ? value : JSON.stringify(value) });
    }
  }

  modelTurn(): void {
    this.index.keepArguments();
    for (const { role, text, identifiers } of this.#prompt.send()) {
      this.index.grant({ text, identifiers, origins: [role, "trusted"], mayEcho: this.#inputsMayEcho });
      this.#trusted.add({ role, text });
    }
  }

  /** Whether an exposed agent's call is steered: its result can then give no `trusted`. */
  isSteered(tool: ToolPolicy, args: Content, identifiers: readonly string[], verified: readonly string[]): boolean {
    return !args.complete || this.#carriesUntrusted(tool, args.value, identifiers, verified);
  }

  resultArrived(callSeq: number, grants: readonly Grant[]): void {
    this.#waitingGrants.set(callSeq, grants);
  }

  resultPlaced(callSeq: number): void {
    for (const grant of this.#waitingGrants.get(callSeq) ?? []) this.index.grant(grant);
    this.#waitingGrants.delete(callSeq);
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

  #carriesUntrusted(
    tool: ToolPolicy,
    args: Json,
    identifiers: readonly string[],
    verified: readonly string[],
  ): boolean {
    if (tool.output !== "trusted" && tool.trustedFields.length === 0) return false;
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
