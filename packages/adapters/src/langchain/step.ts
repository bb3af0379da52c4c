import { isDeepStrictEqual } from "node:util";
import { keptIn, readContent } from "../../../core/src/index.js";
import type { GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { askedArguments } from "./checkpoints.js";
import { AIMessage, type BaseMessage, type Call, type Configurable } from "./framework.js";
import { type Marks, marksOf } from "./marks.js";
import { pausedArguments, withAskedDefaults } from "./paused-calls.js";
import { type Invokable, judgedForm, parseInput, type ToolInput, toCall, unwrap } from "./tool-input.js";

export interface StepFacts {
  /** Whether the step prompts the model or runs its calls. */
  readonly node: "model" | "tools";
  /** The tools that the step can see. Tool middleware sees only the tool of its own call. */
  readonly tools: readonly object[];
  /** The graph's messages as the step found them. */
  readonly state: readonly BaseMessage[];
  readonly configurable: Configurable;
}

interface Parse {
  /** The conversation, the call's name and id, and a copy of its arguments. */
  readonly key: readonly unknown[];
  readonly tool: Invokable;
  readonly input: Promise<ToolInput>;
}

/** A call is judged in the model's step and runs in a later one. Both must have the same parse of it. */
const parsesOfAnswer = new WeakMap<BaseMessage, Set<Parse>>();

/** One step of a graph. It reads the model's calls as their tools will get them. */
export class Step {
  readonly gatedRun: GatedRun;
  readonly state: readonly BaseMessage[];
  readonly configurable: Configurable;
  readonly marks: Marks;
  readonly #tools: readonly Invokable[];
  readonly #resumesCalls: boolean;
  readonly #read = new Map<Call, ModelCall>();
  #parses = new Set<Parse>();
  #asked: Promise<ReadonlyMap<string, unknown>> | undefined;

  constructor(gatedRun: GatedRun, { node, tools, state, configurable }: StepFacts) {
    this.gatedRun = gatedRun;
    this.state = state;
    this.configurable = configurable;
    this.#tools = tools.filter((tool): tool is Invokable => typeof Object(tool).invoke === "function");
    this.#resumesCalls = node === "tools" && Boolean(configurable?.__pregel_resuming);
    const answer = state.findLast(AIMessage.isInstance);
    this.marks = marksOf(answer);
    if (node === "tools" && answer) this.selectAnswer(answer);
  }

  /** Says which answer the next calls belong to, so that all its steps share one parse of each. */
  selectAnswer(answer: BaseMessage): void {
    this.#parses = keptIn(parsesOfAnswer, answer, () => new Set());
  }

  /** What `read` found for this call. One that wasn't read is taken as the model made it. */
  readonly judged = (call: Call): ModelCall => this.#read.get(call) ?? toCall(call);

  read(calls: readonly Call[]): Promise<ModelCall[]> {
    return Promise.all(calls.map((call) => this.readOne(call)));
  }

  async readOne(call: Call): Promise<ModelCall> {
    const tool = this.toolOf(call) ?? this.#parsesOf(call)[0]?.tool;
    // Middleware is shown only the tool of its own call. Another call is read again when its turn comes.
    const args = tool
      ? judgedForm(tool, await this.inputFor(tool, call))
      : ((await this.#earlierArguments(call)) ?? unwrap(call.args));
    const read = { ...toCall(call), arguments: args };
    this.#read.set(call, read);
    return read;
  }

  /** Reads the earlier calls that a trusted history is about to rebuild, since their results will give origins. */
  async readHistory(messages: readonly BaseMessage[]): Promise<void> {
    if (this.gatedRun.history !== "trusted") return;
    const calls = messages.filter(AIMessage.isInstance).flatMap((message) => message.tool_calls ?? []);
    await this.read(calls.filter((call) => !this.gatedRun.knows(toCall(call))));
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

  toolOf(call: Call): Invokable | undefined {
    return this.#tools.find(({ name }) => name === call.name);
  }

  /** If the step resumes, the arguments that a person was shown for this call, or that it had when it paused. */
  async #earlierArguments(call: Call): Promise<unknown> {
    if (!this.#resumesCalls) return undefined;
    this.#asked ??= askedArguments(this.configurable);
    return (await this.#asked).get(call.id ?? "") ?? pausedArguments(this.gatedRun, toCall(call));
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
    // The key holds a copy of the arguments, so that a change made in place gives another key. Arguments that can't be
    // copied whole are used as they are.
    return [this.gatedRun.conversation.id, name, id, complete ? value : unwrap(args)];
  }
}
