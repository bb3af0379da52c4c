import type { LanguageModel, ModelMessage, ToolSet } from "ai";
import type { GatedCall, GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import type { ResultMark } from "../../../transcript/src/index.js";
import { Answer } from "./answer.js";
import { judgedCall, modelsInputOf } from "./call-arguments.js";
import { callIn, type Prompt, toHistory, userTextsOf } from "./messages.js";
import { originalPrompts } from "./prepared-call.js";
import { type SdkCall, setMark } from "./result-marks.js";

/** One call of `generateText` or `streamText`. */
export class Run {
  readonly gatedRun: GatedRun;
  readonly #initial: Prompt;
  /** The prompt as it was before an agent's `prepareCall` changed it. It is cleared once the gate has read it. */
  #original: Prompt | undefined;
  /** The user messages that the app's hooks added after the model had answered, such as a summary or a tool's output. */
  readonly #inserted = new Set<string>();
  /**
   * This step's judged calls, by the SDK's object for each. With `protect` applied twice, a call is still judged once.
   */
  readonly #judged = new Map<SdkCall, GatedCall>();
  readonly #tools: ToolSet | undefined;
  /** What the model wrote for each parsed input of this step. A tool's `execute` is shown only the parsed one. */
  readonly #modelsInputs = new Map<unknown, unknown>();
  #answer: Answer | undefined;

  constructor(gatedRun: GatedRun, initial: Prompt, tools: ToolSet | undefined) {
    this.gatedRun = gatedRun;
    this.#initial = initial;
    this.#tools = tools;
    this.#original = originalPrompts.get(initial.messages);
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

  /** Takes the prompt as the app's `prepareStep` left it. `userTexts` are the user messages from before that. */
  rewritten(prompt: Prompt, userTexts: ReadonlySet<string>): void {
    if (this.gatedRun.modelHasAnswered) this.#noteInserted(prompt, userTexts);
    this.prompt(prompt);
  }

  /** Returns the model that the step must use. */
  beginStep(model: LanguageModel): LanguageModel {
    // Some providers use a call's id again in a later step.
    this.#judged.clear();
    this.#modelsInputs.clear();
    this.#answer = new Answer(this.gatedRun, model);
    return this.#answer.model;
  }

  endStep(): void {
    this.#answer?.end();
  }

  /**
   * Judges the call that the SDK's approval hook asks about, and passes on a person's reply if the messages hold one.
   */
  judge(sdkCall: SdkCall, parsed: ModelCall & { readonly unstoppable?: boolean }): GatedCall {
    const known = this.#judged.get(sdkCall);
    if (known) return known;
    const stored = this.resuming ? callIn(this.#initial.messages, parsed.id) : undefined;
    const written = this.resuming ? stored?.modelsInput : modelsInputOf(sdkCall);
    this.#modelsInputs.set(parsed.arguments, written);
    const call = judgedCall(parsed, written, this.#tools);
    if (this.#answer) this.#answer.add(call);
    else this.prompt(this.#initial);
    const gated = this.gatedRun.call(call);
    if (stored?.byPerson) gated.answer(stored.approved === true);
    this.#judged.set(sdkCall, gated);
    return gated;
  }

  /** The call that the SDK is about to run, whether or not the approval hook saw it. */
  call(parsed: ModelCall, modelsInput: unknown = this.#modelsInputs.get(parsed.arguments)): GatedCall {
    const call = judgedCall(parsed, modelsInput, this.#tools);
    if (!this.#answer) this.prompt(this.#initial);
    else if (this.#answer.awaits(call.id)) this.#answer.add(call);
    return this.gatedRun.call(call);
  }

  markResult(id: string, mark: ResultMark): void {
    for (const call of this.#judged.keys()) if (call.toolCallId === id) setMark(call, mark);
  }

  /** The SDK leaves the metadata out of the results of approved calls, which it runs before the first step. */
  markApprovedResults(responseMessages: readonly ModelMessage[]): void {
    for (const part of responseMessages.flatMap((message) => (message.role === "tool" ? message.content : []))) {
      if (part.type !== "tool-result") continue;
      const call = [...this.#judged.keys()].find(({ toolCallId }) => toolCallId === part.toolCallId);
      const spangate = call?.providerMetadata?.spangate;
      if (spangate) part.providerOptions = { ...part.providerOptions, spangate };
    }
  }

  /** The prompt from before `prepareCall` shows which words are the user's own. */
  #readOriginal(): void {
    const original = this.#original;
    this.#original = undefined;
    if (!original) return;
    if (!this.gatedRun.modelHasAnswered && !original.messages.some(({ role }) => role === "assistant")) return;
    this.prompt(original);
    // Before exposure, no attacker can have written the added messages. They keep their origins, since a template may
    // add the app's own values.
    if (this.gatedRun.exposed) this.#noteInserted(this.#initial, userTextsOf(original.messages));
  }

  #noteInserted({ messages }: Prompt, userTexts: ReadonlySet<string>): void {
    for (const text of userTextsOf(messages)) if (!userTexts.has(text)) this.#inserted.add(text);
  }
}
