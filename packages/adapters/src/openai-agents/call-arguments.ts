import { isDeepStrictEqual } from "node:util";
import type { FunctionTool, protocol } from "@openai/agents";
import { symbolOn } from "../members.js";
import { withRenamed } from "../renamed-arguments.js";
import type { InputParser, ParsedInput } from "./input-parser.js";
import { fromJson } from "./items.js";
import type { State } from "./run-state.js";

/** A call's details hold a callback under this symbol. The SDK gives it the parsed arguments just before the body runs. */
const ON_PARSED = "openai.agents.functionToolParsedInputCallback";

/** A function call's arguments as its tool's body will get them. */
export class CallArguments {
  /** What the model wrote. */
  readonly text: string;
  readonly #parser: InputParser;
  readonly #tool: FunctionTool;
  #parsed: ParsedInput | undefined;

  constructor(parser: InputParser, tool: FunctionTool, text: string) {
    this.text = text;
    this.#parser = parser;
    this.#tool = tool;
    try {
      this.#parsed = parser.prepareFunctionToolInput(tool, text);
    } catch {
      // The SDK makes the same attempt, and ends the run with this error.
    }
  }

  /** The model's own JSON if the tool has no parser, or if the parser refuses it and so the body won't run. */
  get value(): unknown {
    return this.#parsed?.result.success ? this.#parsed.result.value : fromJson(this.text);
  }

  /** What the gate judges. */
  get judged(): unknown {
    return this.withRenamed(this.value);
  }

  /** A value that a schema made of this text, with the arguments that it renamed. */
  withRenamed(parsed: unknown): unknown {
    return withRenamed(parsed, fromJson(this.text), this.#tool.parameters);
  }

  /** Whether the SDK can hand them to an approval rule that is a function. It refuses a `Date`, for example. */
  get plain(): boolean {
    try {
      this.#parser.prepareFunctionToolInput({ invoke: this.#tool.invoke, needsApproval: async () => false }, this.text);
      return true;
    } catch {
      return false;
    }
  }

  /** Takes the value that an earlier run made of the same text. */
  restore(value: unknown): void {
    if (this.#parsed?.result.success) this.#parsed = { ...this.#parsed, result: { success: true, value } };
  }

  /**
   * Makes the tool use this very value. Parsing again could give another, as with a default that makes an id. If the
   * app has wrapped `invoke`, the parser is out of reach, and `onOther` hears of another value just before the body runs.
   */
  pin(details: object | undefined, onOther: (value: unknown) => void): void {
    if (!details) return;
    if (this.#parsed) this.#parser.setFunctionToolPreparedInput(details, { ...this.#parsed, consumed: false });
    const key = symbolOn(details, ON_PARSED);
    if (!key) return;
    const own: (value: unknown) => void = Reflect.get(details, key);
    Reflect.set(details, key, (value: unknown) => {
      if (!isDeepStrictEqual(value, this.value)) onOther(value);
      own(value);
    });
  }
}

/** The parsed arguments of a call that waits for approval, beside the text that they were made from. */
type Kept = Record<string, { readonly text: string; readonly value: unknown } | undefined>;

/**
 * An approval holds only for the arguments that were asked about, so the state keeps them for the run that resumes it.
 * They go in the metadata of the model's response, which is serialised with the state and never sent anywhere.
 */
export function keepArguments(state: State, id: string, { text, value }: CallArguments): void {
  const response = state._lastTurnResponse;
  if (!response || isDeepStrictEqual(value, fromJson(text)) || !survivesJson(value)) return;
  const kept: Kept = { ...response.providerData?.spangateArguments, [id]: { text, value: structuredClone(value) } };
  response.providerData = { ...response.providerData, spangateArguments: kept };
}

export function keptArguments(state: State, call: protocol.FunctionCallItem): { value: unknown } | undefined {
  const kept: Kept | undefined = state._lastTurnResponse?.providerData?.spangateArguments;
  const entry = kept?.[call.callId];
  return entry?.text === call.arguments ? { value: structuredClone(entry.value) } : undefined;
}

function survivesJson(value: unknown): boolean {
  try {
    return isDeepStrictEqual(JSON.parse(JSON.stringify(value)), value);
  } catch {
    return false;
  }
}
