import type { Instructions, LanguageModel, ModelMessage } from "ai";
import type { GatedCall } from "../../../instrumentation/src/session/gated-call.js";
import type { ToolCall } from "../../../instrumentation/src/session/messages.js";
import type { Session } from "../../../instrumentation/src/session/session.js";
import { textOf } from "../message-text.js";
import { Answer } from "./answer.js";
import { answersIn, toHistory } from "./messages.js";

interface Prompt {
  readonly instructions: Instructions | undefined;
  readonly messages: readonly ModelMessage[];
}

/** One call of `generateText` or `streamText`. */
export class Run {
  readonly session: Session;
  readonly #initial: Prompt;
  /** What `prepareStep` put in the user's mouth after the model had spoken. It may be a summary or a tool's output. */
  readonly #inserted = new Set<string>();
  /** By the SDK's object for the call, which a second layer of `protect` shows again. */
  readonly #judged = new WeakMap<object, GatedCall>();
  #answer: Answer | undefined;

  constructor(session: Session, initial: Prompt) {
    this.session = session;
    this.#initial = initial;
  }

  /** Before its first step, the SDK runs the calls that were approved since the last request. */
  get resuming(): boolean {
    return this.#answer === undefined;
  }

  prompt({ instructions, messages }: Prompt): void {
    this.endStep();
    const history = toHistory(instructions, messages);
    this.session.prompt(history.filter((message) => message.role !== "user" || !this.#inserted.has(message.text)));
  }

  /** Takes the prompt that the app's `prepareStep` made of one with these user messages. */
  rewritten(prompt: Prompt, userTexts: ReadonlySet<string>): void {
    const spoken = this.session.request.use((live) => live.engine.transcript.turns > 0);
    if (spoken) for (const text of userTextsOf(prompt.messages)) if (!userTexts.has(text)) this.#inserted.add(text);
    this.prompt(prompt);
  }

  /** Returns the model that the step must use. */
  beginStep(model: LanguageModel): LanguageModel {
    this.#answer = new Answer(this.session, model);
    return this.#answer.model;
  }

  endStep(): void {
    this.#answer?.end();
  }

  /** The call that the SDK wants approved. */
  judge(identity: object, call: ToolCall & { readonly unstoppable?: boolean }): GatedCall {
    const known = this.#judged.get(identity);
    if (known) return known;
    if (this.#answer) this.#answer.add(call);
    else this.prompt(this.#initial);
    const gated = this.session.call(call);
    const answer = this.resuming ? answersIn(this.#initial.messages).get(call.id) : undefined;
    if (answer?.byPerson) gated.answer(answer.approved);
    this.#judged.set(identity, gated);
    return gated;
  }

  /** The call that the SDK is about to run, whether or not the approval hook saw it. */
  call(call: ToolCall): GatedCall {
    if (!this.#answer) this.prompt(this.#initial);
    else if (this.#answer.awaits(call.id)) this.#answer.add(call);
    return this.session.call(call);
  }
}

export function userTextsOf(messages: readonly ModelMessage[]): Set<string> {
  return new Set(messages.filter(({ role }) => role === "user").map(textOf));
}
