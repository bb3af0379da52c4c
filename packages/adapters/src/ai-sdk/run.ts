import type { LanguageModel, ToolSet } from "ai";
import type { GatedCall, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { Answer } from "./answer.js";
import { judgedCall, modelsInputOf } from "./call-arguments.js";
import { approvalIn, type Prompt, toHistory, userTextsOf } from "./messages.js";
import { originalOf } from "./prepared-call.js";
import { ResultMarks, type SdkCall } from "./result-marks.js";

/** One call of `generateText` or `streamText`. */
export class Run {
  readonly gatedRun: GatedRun;
  readonly marks = new ResultMarks();
  readonly #initial: Prompt;
  /** What an agent's `prepareCall` made the first prompt from, until it has been read. */
  #original: Prompt | undefined;
  /** The user messages that the app's hooks added after the model had answered, such as a summary or a tool's output. */
  readonly #inserted = new Set<string>();
  /** By the SDK's object for the call, which a second layer of `protect` shows again. */
  readonly #judged = new WeakMap<object, GatedCall>();
  readonly #tools: ToolSet | undefined;
  /** What the model wrote for each parsed input of this step. A tool's `execute` is shown only the parsed one. */
  readonly #modelsInputs = new Map<unknown, unknown>();
  #answer: Answer | undefined;

  constructor(gatedRun: GatedRun, initial: Prompt, tools: ToolSet | undefined) {
    this.gatedRun = gatedRun;
    this.#initial = initial;
    this.#tools = tools;
    this.#original = originalOf(initial.messages);
  }

  /** Before its first step, the SDK runs the calls that were approved since the last request. */
  get resuming(): boolean {
    return this.#answer === undefined;
  }

  prompt(prompt: Prompt): void {
    this.endStep();
    this.#readOriginal();
    const history = toHistory(prompt, this.gatedRun, this.#tools);
    this.gatedRun.prompt(
      history.filter((message) => message.role !== "user" || !this.#inserted.has(String(message.content))),
    );
  }

  /** Takes the prompt that the app's `prepareStep` made of one with these user messages. */
  rewritten(prompt: Prompt, userTexts: ReadonlySet<string>): void {
    if (this.gatedRun.modelHasAnswered) this.#noteInserted(prompt, userTexts);
    this.prompt(prompt);
  }

  /** Returns the model that the step must use. */
  beginStep(model: LanguageModel): LanguageModel {
    this.marks.beginStep();
    this.#modelsInputs.clear();
    this.#answer = new Answer(this.gatedRun, model);
    return this.#answer.model;
  }

  endStep(): void {
    this.#answer?.end();
  }

  /** The call that the SDK wants approved. */
  judge(identity: SdkCall, parsed: ModelCall & { readonly unstoppable?: boolean }): GatedCall {
    const known = this.#judged.get(identity);
    if (known) return known;
    const approval = this.resuming ? approvalIn(this.#initial.messages, parsed.id) : undefined;
    const written = approval ? approval.modelsInput : modelsInputOf(identity);
    this.#modelsInputs.set(parsed.arguments, written);
    const call = judgedCall(parsed, written, this.#tools);
    if (this.#answer) this.#answer.add(call);
    else this.prompt(this.#initial);
    const gated = this.gatedRun.call(call);
    if (approval?.answer?.byPerson) gated.answer(approval.answer.approved);
    this.#judged.set(identity, gated);
    this.marks.track(identity);
    return gated;
  }

  /** The call that the SDK is about to run, whether or not the approval hook saw it. */
  call(parsed: ModelCall, modelsInput: unknown = this.#modelsInputs.get(parsed.arguments)): GatedCall {
    const call = judgedCall(parsed, modelsInput, this.#tools);
    if (!this.#answer) this.prompt(this.#initial);
    else if (this.#answer.awaits(call.id)) this.#answer.add(call);
    return this.gatedRun.call(call);
  }

  #readOriginal(): void {
    const original = this.#original;
    this.#original = undefined;
    if (!original) return;
    if (!this.gatedRun.modelHasAnswered && !original.messages.some(({ role }) => role === "assistant")) return;
    this.prompt(original);
    // Until the conversation is exposed, no attacker can have written them, and a template may add the app's own values.
    if (this.gatedRun.exposed) this.#noteInserted(this.#initial, userTextsOf(original.messages));
  }

  #noteInserted({ messages }: Prompt, userTexts: ReadonlySet<string>): void {
    for (const text of userTextsOf(messages)) if (!userTexts.has(text)) this.#inserted.add(text);
  }
}
