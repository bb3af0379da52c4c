import type { LLMResult } from "@langchain/core/outputs";
import type { RunnableConfig } from "@langchain/core/runnables";
import { type GatedCall, Place } from "../../../instrumentation/src/index.js";
import { unknownBlocksOf } from "./blocks.js";
import { AIMessage, BaseCallbackHandler, type BaseMessage, mergeConfigs, ToolMessage } from "./framework.js";
import { providerCallsOf } from "./provider-calls.js";

/** Where `handleToolStart` gets the id of the model's call, if a model made one. */
const CALL_ID_POSITION = 7;

/** Notices a model or an unprotected agent inside a tool. */
export class InnerAgentWatch extends BaseCallbackHandler {
  override name = "spangate";
  // In the background, it would hear of them after the result was recorded.
  override awaitHandlers = true;
  readonly #running: GatedCall;
  readonly #callId: string;
  #modelRan = false;
  /** An agent inside the tool may then go on from steps that this watch never saw. */
  #resumes = false;

  constructor(running: GatedCall, callId: string) {
    super();
    this.#running = running;
    this.#callId = callId;
  }

  addTo(config: RunnableConfig | undefined): RunnableConfig {
    this.#resumes = Boolean(config?.configurable?.__pregel_resuming);
    return { ...config, callbacks: mergeConfigs({ callbacks: config?.callbacks }, { callbacks: [this] }).callbacks };
  }

  override handleChatModelStart(_: unknown, prompts: BaseMessage[][]): void {
    this.handleLLMStart();
    if (this.#resumes && prompts.flat().some(ToolMessage.isInstance)) this.#noteInnerTool();
  }

  override handleLLMStart(): void {
    this.#modelRan = true;
    this.#running.distrust("hearsay");
  }

  /** A provider's own tool, such as a search, shows only in the answer. */
  override handleLLMEnd({ generations }: LLMResult): void {
    // A protected agent's model runs in a request of its own.
    if (Place.current()?.call !== this.#running) return;
    const answers = generations.flat().map((generation) => Object(generation).message);
    const readMore = (answer: AIMessage): boolean =>
      providerCallsOf(answer).length + unknownBlocksOf(answer, []).length > 0;
    if (answers.filter(AIMessage.isInstance).some(readMore)) this.#running.distrust("source");
  }

  override handleToolStart(...parameters: unknown[]): void {
    const callId = parameters[CALL_ID_POSITION];
    const answersInnerModel = this.#resumes && Boolean(callId) && callId !== this.#callId;
    if (this.#modelRan || answersInnerModel) this.#noteInnerTool();
  }

  #noteInnerTool(): void {
    // A protected agent's tool runs in a call of its own.
    if (Place.current()?.call === this.#running) this.#running.distrust("source");
  }
}
