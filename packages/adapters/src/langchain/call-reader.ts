import { isDeepStrictEqual } from "node:util";
import { readContent } from "../../../core/src/index.js";
import type { GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { askedArguments } from "./checkpoints.js";
import { AIMessage, type BaseMessage, type Call, type Configurable } from "./framework.js";
import { describeTool } from "./offered-tools.js";
import { judgedForm, withAskedDefaults } from "./parsed-arguments.js";
import { pausedArguments } from "./paused-calls.js";
import { type Invokable, parseInput, type ToolInput, unwrap } from "./tool-input.js";

interface Parse {
  /** The conversation, the call's name and id, and a copy of its arguments. */
  readonly key: readonly unknown[];
  readonly tool: Invokable;
  readonly input: Promise<ToolInput>;
}

/** A call is judged in the model's step and runs in a later one. Both must have the same parse of it. */
const parsesOfAnswer = new WeakMap<BaseMessage, Set<Parse>>();

/** A call as the model made it, with no schema applied. */
export function toCall({ id, name, args }: Call): ModelCall {
  return { id: id ?? "", tool: name, arguments: unwrap(args) };
}

/** Reads the calls of one step of a graph as their tools will get them. */
export class CallReader {
  readonly #gatedRun: GatedRun;
  readonly #tools: readonly object[];
  readonly #configurable: Configurable;
  readonly #parses: Set<Parse>;
  readonly #read = new Map<Call, ModelCall>();
  #asked: Promise<ReadonlyMap<string, unknown>> | undefined;

  /** `tools` are those that the step can see, and `answer` is the model's latest. */
  constructor(gatedRun: GatedRun, tools: readonly object[], answer?: BaseMessage, configurable?: Configurable) {
    this.#gatedRun = gatedRun;
    this.#tools = tools;
    this.#configurable = configurable;
    this.#parses = (answer && parsesOfAnswer.get(answer)) ?? new Set();
    if (answer) parsesOfAnswer.set(answer, this.#parses);
  }

  /** What `read` found for this call. One that wasn't read is taken as the model made it. */
  readonly judged = (call: Call): ModelCall => this.#read.get(call) ?? toCall(call);

  read(calls: readonly Call[]): Promise<ModelCall[]> {
    return Promise.all(calls.map((call) => this.readOne(call)));
  }

  async readOne(call: Call): Promise<ModelCall> {
    const read = { ...toCall(call), arguments: await this.#argumentsOf(call) };
    this.#read.set(call, read);
    return read;
  }

  /** Reads the earlier calls that a trusted history is about to rebuild, since their results will give origins. */
  async readHistory(messages: readonly BaseMessage[]): Promise<void> {
    if (this.#gatedRun.history !== "trusted") return;
    const calls = messages.filter(AIMessage.isInstance).flatMap((message) => message.tool_calls ?? []);
    await this.read(calls.filter((call) => !this.#gatedRun.knows(toCall(call))));
  }

  /** What the body of `tool` will get for this call. */
  inputFor(tool: Invokable, call: Call): Promise<ToolInput> {
    const earlier = this.#parsesOf(call).find((parse) => parse.tool.schema === tool.schema);
    const parse = earlier ?? { key: this.#keyOf(call), tool, input: this.#parse(tool, call) };
    this.#parses.add(parse);
    return parse.input;
  }

  /** A call that runs again, as on a retry, is parsed again. */
  forget({ id, tool }: ModelCall): void {
    for (const parse of this.#parses) if (parse.key[1] === tool && parse.key[2] === id) this.#parses.delete(parse);
  }

  /** Whether the call's tool ends the run with its result. */
  returnsDirectly(call: Call): boolean {
    return Object(this.#toolOf(call)).returnDirect === true;
  }

  #toolOf(call: Call): Invokable | undefined {
    return this.#tools.filter(isInvokable).find(({ name }) => name === call.name);
  }

  async #argumentsOf(call: Call): Promise<unknown> {
    const tool = this.#toolOf(call) ?? this.#parsesOf(call)[0]?.tool;
    if (tool) return judgedForm(await this.inputFor(tool, call), describeTool(tool).schema);
    // Middleware is shown only the tool of its own call. The call is read again when its turn comes.
    return (await this.#earlierArguments(call)) ?? unwrap(call.args);
  }

  /** If the step resumes, the arguments that a person was shown for this call, or that it had when it paused. */
  async #earlierArguments(call: Call): Promise<unknown> {
    if (!this.#configurable?.__pregel_resuming) return undefined;
    this.#asked ??= askedArguments(this.#configurable);
    return (await this.#asked).get(call.id ?? "") ?? pausedArguments(this.#gatedRun, toCall(call));
  }

  async #parse(tool: Invokable, call: Call): Promise<ToolInput> {
    const input = await parseInput(tool, call.args);
    const asked = await this.#earlierArguments(call);
    if (input.kind !== "parsed" || asked === undefined) return input;
    return { ...input, parsed: withAskedDefaults(input.parsed, input.given, asked) };
  }

  #parsesOf(call: Call): Parse[] {
    const key = this.#keyOf(call);
    return [...this.#parses].filter((parse) => isDeepStrictEqual(parse.key, key));
  }

  #keyOf({ id = "", name, args }: Call): unknown[] {
    const { value, complete } = readContent(unwrap(args));
    // A copy shows a change that middleware makes in place, but only if it is whole.
    return [this.#gatedRun.conversation.id, name, id, complete ? value : unwrap(args)];
  }
}

function isInvokable(tool: object): tool is Invokable {
  return typeof Object(tool).invoke === "function";
}
