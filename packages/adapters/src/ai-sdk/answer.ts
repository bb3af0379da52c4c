import * as ai from "ai";
import { readContent } from "../../../core/src/index.js";
import type { GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { type AnswerPart, AnswerSources } from "./answer-sources.js";
import { checkStreamedTexts, withCheckedTexts } from "./checked-texts.js";
import { withRoomForMark } from "./result-marks.js";

type Part = Awaited<ReturnType<NonNullable<ai.LanguageModelMiddleware["wrapGenerate"]>>>["content"][number];
type CallPart = Extract<Part, { type: "tool-call" }>;
type ResultPart = Extract<Part, { type: "tool-result" }>;

/** The parts of a stream that must stay behind the calls that came before them. */
const AFTER_CALLS = ["tool-call", "tool-result", "tool-approval-request", "finish", "error"];

/**
 * One answer of the model. The approval hook shows only valid calls, one at a time, so this listens to the model for
 * the rest: its text, what the provider ran or cited, and the calls that the SDK rejected.
 */
export class Answer {
  readonly model: Exclude<ai.LanguageModel, string>;
  readonly #gatedRun: GatedRun;
  readonly #sources: AnswerSources;
  /** The calls and results that the gate hasn't been told of. */
  #unrecorded: Part[] = [];
  /** The blocks of text that the gate hasn't been told of. */
  #texts: string[] = [];
  /** The provider has begun to answer. A request that failed before that is no turn. */
  #heard = false;
  /** The next call joins the latest turn. After a source, the rest of the answer counts as a new turn. */
  #turnOpen = false;

  constructor(gatedRun: GatedRun, model: ai.LanguageModel) {
    this.#gatedRun = gatedRun;
    this.#sources = new AnswerSources(gatedRun);
    const check = (texts: readonly string[]): string[] => this.#check(texts);
    const middleware: ai.LanguageModelMiddleware = {
      wrapGenerate: async ({ doGenerate, params }) => {
        this.#sources.offer(params.tools);
        const result = await doGenerate();
        for (const part of result.content) this.#hear(part);
        this.#heard = true;
        const content = result.content.map((part) => this.#sources.tag(part));
        return { ...result, content: gatedRun.answerMode ? withCheckedTexts(content, check) : content };
      },
      wrapStream: async ({ doStream, params }) => {
        this.#sources.offer(params.tools);
        // A retry drops the calls of the attempt before.
        this.#unrecorded = this.#unrecorded.filter((part) => !isLocalCall(part));
        const result = await doStream();
        this.#heard = true;
        const maySearch = params.tools?.some(({ type }) => type === "provider");
        const stream = (maySearch ? result.stream.pipeThrough(holdCalls()) : result.stream).pipeThrough(
          new TransformStream({
            transform: (part, controller) => {
              this.#hear(part);
              controller.enqueue(isLocalCall(part) ? withRoomForMark(part) : this.#sources.tag(part));
            },
          }),
        );
        if (!gatedRun.answerMode) return { ...result, stream };
        const mustHold = (): boolean =>
          gatedRun.answerMode === "enforce" && (maySearch || gatedRun.exposed || this.#sources.heardAny);
        const tooLate = (): void =>
          gatedRun.streamsUnchecked("text that a provider streams before it cites its sources");
        return { ...result, stream: stream.pipeThrough(checkStreamedTexts({ check, mustHold, tooLate })) };
      },
    };
    // A model that is named by a string is looked up as the SDK would.
    const provider = globalThis.AI_SDK_DEFAULT_PROVIDER ?? ai.gateway;
    const named = typeof model === "string" ? provider.languageModel(model) : model;
    this.model = ai.wrapLanguageModel({ model: named, middleware });
  }

  /** Judges a call, as it was parsed and repaired, after recording what came before it. */
  add(call: ModelCall & { readonly unstoppable?: boolean }): void {
    const parts = this.#unrecorded;
    const index = parts.findIndex((part) => isLocalCall(part) && part.toolCallId === call.id);
    // A call that isn't in the answer, such as one that a tool makes, comes after all that the provider ran.
    this.#unrecorded = index >= 0 ? parts.slice(index + 1) : parts.filter(isLocalCall);
    this.#record(index >= 0 ? parts.slice(0, index) : parts.filter((part) => !isLocalCall(part)));
    this.#openTurn().add(call);
    // A tool with no `execute` is also the SDK's way to ask for a structured answer, which the app then passes on.
    if (call.unstoppable) this.#gatedRun.modelSaid(JSON.stringify(readContent(call.arguments).value));
  }

  /** Whether the model made this call and it hasn't been judged. */
  awaits(id: string): boolean {
    return this.#unrecorded.some((part) => isLocalCall(part) && part.toolCallId === id);
  }

  /** Records the rest. It is safe to repeat. */
  end(): void {
    this.#record(this.#unrecorded.splice(0));
    if (this.#heard) this.#openTurn();
    const texts = this.#texts.splice(0);
    // The app gets the blocks one by one in `content`, and joined in `text`.
    for (const text of new Set([...texts, texts.join("")])) this.#gatedRun.modelSaid(text);
  }

  /**
   * Checks the links in the answer's texts. The SDK hasn't yet shown the app's calls to the approval hook, so only the
   * parts before the first such call can be recorded now.
   */
  #check(texts: readonly string[]): string[] {
    const firstCall = this.#unrecorded.findIndex(isLocalCall);
    this.#record(this.#unrecorded.splice(0, firstCall < 0 ? this.#unrecorded.length : firstCall));
    return this.#openTurn().checkAnswer(texts, !this.#unrecorded.every(isLocalCall));
  }

  #hear(part: AnswerPart & { readonly text?: string; readonly delta?: string }): void {
    this.#sources.hear(part);
    if (part.type === "tool-call" || part.type === "tool-result") this.#unrecorded.push(part as Part);
    else if (part.type === "text" || part.type === "text-start") this.#texts.push(part.text ?? "");
    else if (part.type === "text-delta") this.#texts.push((this.#texts.pop() ?? "") + part.delta);
  }

  /**
   * Records what the provider ran. An app's call among `parts` never reached the approval hook, so the SDK rejected it
   * as invalid.
   */
  #record(parts: readonly Part[]): void {
    // A citation's place in the answer doesn't show when the model read its source, so these come first.
    if (this.#sources.record()) this.#turnOpen = false;
    const results = new Map(parts.flatMap((part) => (part.type === "tool-result" ? [[part.toolCallId, part]] : [])));
    const calls = new Set(parts.flatMap((part) => (part.type === "tool-call" ? part.toolCallId : [])));
    for (const part of parts) {
      if (part.type === "tool-call" && part.providerExecuted) this.#byProvider(part, results.get(part.toolCallId));
      else if (part.type === "tool-call") this.#openTurn().add(toCall(part)).refuse();
      else if (part.type === "tool-result" && !calls.has(part.toolCallId)) this.#byProvider(part, part);
    }
  }

  #byProvider(part: CallPart | ResultPart, result: ResultPart | undefined): void {
    this.#gatedRun.ranByProvider(toCall(part), { outcome: result?.isError ? "error" : "ok", content: result?.result });
    this.#turnOpen = false;
  }

  #openTurn(): GatedRun {
    if (!this.#turnOpen) this.#gatedRun.modelTurn({ model: this.model.modelId });
    this.#turnOpen = true;
    return this.#gatedRun;
  }
}

/**
 * Holds back the app's calls until the answer ends. A provider may search with no tool call and cite its sources in
 * the last chunk, and the SDK has a call judged as soon as it arrives. No tool runs before the answer's end anyway.
 */
function holdCalls<Chunk extends AnswerPart>(): TransformStream<Chunk, Chunk> {
  const held: Chunk[] = [];
  const release = (controller: TransformStreamDefaultController<Chunk>): void => {
    for (const call of held.splice(0)) controller.enqueue(call);
  };
  return new TransformStream({
    transform(part, controller) {
      if (isLocalCall(part)) return void held.push(part);
      if (AFTER_CALLS.includes(part.type)) release(controller);
      controller.enqueue(part);
    },
    flush: release,
  });
}

/** A call of one of the app's tools, as opposed to one that the provider runs. */
function isLocalCall(part: AnswerPart): part is CallPart {
  return part.type === "tool-call" && !part.providerExecuted;
}

function toCall(part: CallPart | ResultPart): ModelCall {
  return { id: part.toolCallId, tool: part.toolName, arguments: part.type === "tool-call" ? part.input : null };
}
