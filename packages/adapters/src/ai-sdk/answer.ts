import type { LanguageModel, LanguageModelMiddleware } from "ai";
import { readContent } from "../../../core/src/index.js";
import type { GatedRun, ModelCall } from "../../../instrumentation/src/index.js";
import { type AnswerPart, AnswerSources } from "./answer-sources.js";
import { holdCalls } from "./hold-calls.js";
import { withRoomForMark } from "./result-marks.js";
import { wrapModel } from "./sdk.js";

type Part = Awaited<ReturnType<NonNullable<LanguageModelMiddleware["wrapGenerate"]>>>["content"][number];
type CallPart = Extract<Part, { type: "tool-call" }>;
type ResultPart = Extract<Part, { type: "tool-result" }>;

/**
 * One answer of the model. The approval hook shows only valid calls, one at a time, so this listens to the model for
 * the rest: its text, what the provider ran or cited, and the calls that the SDK rejected.
 */
export class Answer {
  readonly model: Exclude<LanguageModel, string>;
  readonly #gatedRun: GatedRun;
  readonly #sources: AnswerSources;
  #unrecorded: Part[] = [];
  /** The blocks of text that the gate hasn't been told of. */
  #texts: string[] = [];
  #heard = false;
  #turnOpen = false;

  constructor(gatedRun: GatedRun, model: LanguageModel) {
    this.#gatedRun = gatedRun;
    this.#sources = new AnswerSources(gatedRun);
    this.model = wrapModel(model, {
      wrapGenerate: async ({ doGenerate, params }) => {
        this.#sources.offer(params.tools);
        const result = await doGenerate();
        for (const part of result.content) this.#hear(part);
        this.#heard = true;
        return { ...result, content: result.content.map((part) => this.#sources.tag(part)) };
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
        return { ...result, stream };
      },
    });
  }

  /** Judges a call, as it was parsed and repaired, after recording what came before it. */
  add(call: ModelCall & { readonly unstoppable?: boolean }): void {
    const index = this.#unrecorded.findIndex((part) => isLocalCall(part) && part.toolCallId === call.id);
    if (index >= 0) this.#record(this.#unrecorded.splice(0, index + 1).slice(0, -1));
    else this.#record(this.#take((part) => !isLocalCall(part)));
    this.#openTurn();
    this.#gatedRun.add(call);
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

  #hear(part: AnswerPart & { readonly text?: string; readonly delta?: string }): void {
    this.#sources.hear(part);
    if (part.type === "tool-call" || part.type === "tool-result") this.#unrecorded.push(part as Part);
    else if (part.type === "text" || part.type === "text-start") this.#texts.push(part.text ?? "");
    else if (part.type === "text-delta") this.#texts.push((this.#texts.pop() ?? "") + part.delta);
  }

  #take(matches: (part: Part) => boolean): Part[] {
    const taken = this.#unrecorded.filter(matches);
    this.#unrecorded = this.#unrecorded.filter((part) => !matches(part));
    return taken;
  }

  #record(parts: readonly Part[]): void {
    // A citation's place in the answer doesn't show when the model read its source, so these come first.
    if (this.#sources.record()) this.#turnOpen = false;
    const results = new Map(parts.flatMap((part) => (part.type === "tool-result" ? [[part.toolCallId, part]] : [])));
    const calls = new Set(parts.flatMap((part) => (part.type === "tool-call" ? part.toolCallId : [])));
    for (const part of parts) {
      if (part.type === "tool-call" && part.providerExecuted) this.#byProvider(part, results.get(part.toolCallId));
      else if (part.type === "tool-call") this.#reject(part);
      else if (part.type === "tool-result" && !calls.has(part.toolCallId)) this.#byProvider(part, part);
    }
  }

  #byProvider(part: CallPart | ResultPart, result: ResultPart | undefined): void {
    this.#gatedRun.ranByProvider(toCall(part), { outcome: result?.isError ? "error" : "ok", content: result?.result });
    this.#turnOpen = false;
  }

  #reject(part: CallPart): void {
    this.#openTurn();
    this.#gatedRun.add(toCall(part)).refuse();
  }

  #openTurn(): void {
    if (!this.#turnOpen) this.#gatedRun.modelTurn({ model: this.model.modelId });
    this.#turnOpen = true;
  }
}

function isLocalCall(part: AnswerPart): part is CallPart {
  return part.type === "tool-call" && !part.providerExecuted;
}

function toCall(part: CallPart | ResultPart): ModelCall {
  return { id: part.toolCallId, tool: part.toolName, arguments: part.type === "tool-call" ? part.input : null };
}
